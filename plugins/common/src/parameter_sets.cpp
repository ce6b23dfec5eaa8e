#include <twinbench/plugin_common/detail/parameter_sets.hpp>

#include <twinbench/plugin_common/detail/last_file.hpp>
#include <twinbench/sdk/csv.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace twinbench::plugins::detail {
namespace {

constexpr const char* sets_name = "parameter_sets";

std::shared_ptr<const ParameterSets> read_sets(const std::string& path) {
  auto sets = std::make_shared<ParameterSets>();
  sets->names = sdk::CsvTable::headings(path);
  const sdk::CsvTable table(path, sets->names);
  for (const std::string& name : sets->names) {
    sets->columns.push_back(table.numbers(name));
  }
  for (std::size_t row = 0; row < table.rows(); ++row) {
    sets->lines.push_back(table.line(row));
  }
  return sets;
}

/// The names by which columns can set a parameter.
std::vector<std::string> column_names(const sdk::Parameter& parameter,
                                      const sdk::Arguments& point) {
  if (parameter.kind == TWINBENCH_INTEGER || parameter.kind == TWINBENCH_REAL) {
    return {parameter.name};
  }
  std::vector<std::string> names;
  const bool is_vector = parameter.kind == TWINBENCH_VECTOR && point.has(parameter.name);
  while (is_vector && names.size() < point.vector(parameter.name).size()) {
    names.push_back(parameter.name + std::to_string(names.size() + 1));
  }
  return names;
}

}  // namespace

const std::vector<double>* ParameterSets::find(std::string_view name) const {
  auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    found = std::ranges::find_if(
        names, [&](const std::string& own) { return sdk::detail::same_name(own, name); });
  }
  return found != names.end() ? &columns[found - names.begin()] : nullptr;
}

std::shared_ptr<const ParameterSets> parameter_sets_of(const sdk::Arguments& point) {
  const TwinbenchValue* given = sdk::detail::find_named(point.abi().parameters, sets_name);
  if (given == nullptr || given->kind != TWINBENCH_FILE) {
    return nullptr;
  }
  thread_local LastFile<std::shared_ptr<const ParameterSets>> last;
  try {
    return last.get(given->text, "", [&] { return read_sets(given->text); });
  } catch (const sdk::CsvError& error) {
    throw sdk::InvalidParameter(sets_name, error.what());
  }
}

std::string demand_on(const sdk::Parameter& parameter, double value) {
  if (!std::isfinite(value)) {
    return "finite";
  }
  if (parameter.kind == TWINBENCH_INTEGER && value != std::floor(value)) {
    return "a whole number";
  }
  const bool inside = (parameter.flags & TWINBENCH_BOUNDED) == 0 ||
                      (value >= parameter.minimum && value <= parameter.maximum);
  return inside ? "" : fmt::format("from {:g} to {:g}", parameter.minimum, parameter.maximum);
}

void check_parameter_sets(const sdk::Arguments& point, std::span<const sdk::Parameter> parameters) {
  const std::shared_ptr<const ParameterSets> sets = parameter_sets_of(point);
  if (!sets) {
    return;
  }
  const auto refuse = [&](std::size_t line, const std::string& cause) {
    throw sdk::InvalidParameter(
        sets_name, sdk::CsvError(std::string(point.text(sets_name)), line, cause).what());
  };
  if (point.has("vary")) {
    throw sdk::InvalidParameter("vary", "give either vary or parameter_sets, not both");
  }
  std::vector<std::string> known;
  std::vector<std::string> users(sets->names.size());
  for (const sdk::Parameter& parameter : parameters) {
    for (const std::string& name : column_names(parameter, point)) {
      known.push_back(name);
      const std::vector<double>* column = sets->find(name);
      if (column == nullptr) {
        continue;
      }
      if (const std::string other = std::exchange(users[column - sets->columns.data()], name);
          !other.empty()) {
        refuse(0, fmt::format("a column cannot tell {} from {}, since they differ only in case",
                              other, name));
      }
      for (std::size_t row = 0; row < column->size(); ++row) {
        if (const std::string demand = demand_on(parameter, (*column)[row]); !demand.empty()) {
          refuse(sets->lines[row],
                 fmt::format("{} must be {}, not {:g}", name, demand, (*column)[row]));
        }
      }
    }
  }
  if (const auto unused = std::ranges::find(users, ""); unused != users.end()) {
    refuse(0, fmt::format("the column {} is no parameter of the model; choose from {}",
                          sdk::detail::quoted_cell(sets->names[unused - users.begin()]),
                          fmt::join(known, ", ")));
  }
}

}  // namespace twinbench::plugins::detail
