#include "base/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

void require(bool holds, const std::string& owner, const std::string& complaint) {
  if (!holds) {
    throw std::invalid_argument(owner + ": " + complaint);
  }
}

void validate_names(const std::vector<std::string>& names, const std::string& owner,
                    std::string_view noun) {
  std::set<std::string> seen;
  for (const std::string& name : names) {
    require(
        is_name(name), owner,
        fmt::format("the {} name {} is not letters, digits and underscores", noun, quote(name)));
    require(seen.insert(name).second, owner,
            fmt::format("the {} {} is declared twice", noun, quote(name)));
  }
}

void validate_parameters(const std::vector<Parameter>& parameters, const std::string& owner,
                         std::string_view noun) {
  validate_names(names_of(parameters), owner, noun);
  for (const Parameter& parameter : parameters) {
    const std::string where = fmt::format("{}, {} '{}'", owner, noun, parameter.name);
    require(parameter.name != "seed", where, "that name is the harness's own");
    require(!kind_name(parameter.kind).empty(), where, "its kind is unknown");
    require(parameter.minimum <= parameter.maximum, where, "its range is empty");
    require(parameter.kind != TWINBENCH_CHOICE || !parameter.choices.empty(), where,
            "it has no choices");
    require(!parameter.is_compiled || (noun == "setting" && has_value(parameter.default_value) &&
                                       parameter.kind < TWINBENCH_FILE),
            where, "only a setting with a default, and no file or vector, can be compiled in");
    const std::string violation = range_violation(parameter, parameter.default_value);
    require(violation.empty(), where, "its default " + violation);
  }
}

void validate_problem(const Problem& problem) {
  const std::string owner = "problem " + quote(problem.name);
  require(problem.revision >= 1, owner, "its revision must be at least 1");
  require(!problem.outputs.empty() || !problem.command.empty(), owner, "it declares no output");
  require(problem.rtol >= 0 && problem.atol >= 0, owner, "rtol and atol must not be negative");
  validate_parameters(problem.parameters, owner, "parameter");
  require(find_by_name(problem.parameters, "threads") == nullptr, owner,
          "'threads' is a setting of implementations, not a parameter");
  std::vector<std::string> arrays = names_of(problem.inputs);
  std::ranges::copy(names_of(problem.outputs), std::back_inserter(arrays));
  validate_names(arrays, owner, "array");
  validate_names(names_of(problem.checks), owner, "check");
  validate_names(names_of(problem.metrics), owner, "metric");
}

}  // namespace

std::string describe_range(const Parameter& parameter) {
  if (parameter.kind == TWINBENCH_CHOICE) {
    return join(parameter.choices, ", ");
  }
  const std::string low = format_number(parameter.minimum);
  const std::string high = format_number(parameter.maximum);
  if (std::isinf(parameter.maximum)) {
    return std::isinf(parameter.minimum) ? "" : "at least " + low;
  }
  return std::isinf(parameter.minimum) ? "at most " + high : low + " to " + high;
}

std::string range_violation(const Parameter& parameter, const Value& value) {
  const auto inside = [&](double number) {
    return number >= parameter.minimum && number <= parameter.maximum;
  };
  bool allowed = true;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    allowed = inside(static_cast<double>(*integer));
  } else if (const auto* real = std::get_if<double>(&value)) {
    allowed = inside(*real);
  } else if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
    allowed = std::ranges::all_of(*numbers, inside);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    allowed =
        parameter.kind != TWINBENCH_CHOICE || std::ranges::count(parameter.choices, *text) > 0;
  }
  return allowed ? ""
                 : fmt::format("{} is out of range ({})", format_value(value),
                               describe_range(parameter));
}

void validate_declarations(const Plugin& plugin) {
  require(!plugin.name.empty(), "the plugin", "it has no name");
  validate_names(names_of(plugin.problems), "the plugin", "problem");
  std::ranges::for_each(plugin.problems, validate_problem);
  std::map<std::string, std::vector<std::string>> names_by_problem;
  for (const Implementation& implementation : plugin.implementations) {
    const std::string owner = "implementation " + quote(implementation.name);
    require(is_name(implementation.problem), owner, "it names no problem");
    require(is_name(implementation.device), owner, "it names no device");
    require(implementation.repeatable || implementation.same_bits_as.empty(), owner,
            "it cannot have the same bits as another unless it repeats its own");
    validate_parameters(implementation.settings, owner, "setting");
    names_by_problem[implementation.problem].push_back(implementation.name);
  }
  for (const auto& [problem, names] : names_by_problem) {
    validate_names(names, "problem " + quote(problem), "implementation");
  }
}

std::vector<Argument> settle_settings(const Implementation& implementation, const Values& given,
                                      std::int64_t all_threads) {
  std::vector<Argument> settings;
  for (const Parameter& setting : implementation.settings) {
    const auto found = given.find(setting.name);
    Value value = found != given.end() ? found->second : setting.default_value;
    if (!has_value(value) && setting.is_threads()) {
      value =
          static_cast<std::int64_t>(std::min(static_cast<double>(all_threads), setting.maximum));
    }
    if (has_value(value)) {
      settings.push_back({setting.name, setting.kind, std::move(value)});
    }
  }
  return settings;
}

Values constants_among(const std::vector<Argument>& settings,
                       const Implementation& implementation) {
  Values constants;
  for (const Argument& setting : settings) {
    const Parameter* declared = find_by_name(implementation.settings, setting.name);
    if (declared->is_compiled && declared->default_value != setting.value) {
      constants[setting.name] = setting.value;
    }
  }
  return constants;
}

std::string why_unknown_to(const Implementation& implementation, const Problem& problem,
                           const std::vector<Argument>& parameters) {
  for (const Parameter& declared : problem.parameters) {
    const Argument* given = declared.is_opt_in ? find_by_name(parameters, declared.name) : nullptr;
    if (given != nullptr && given->value != declared.default_value &&
        std::ranges::count(implementation.knows, declared.name) == 0) {
      return fmt::format("it does not list the parameter '{}' under `knows`", declared.name);
    }
  }
  return {};
}

Values with_defaults(Values values, const Problem& problem) {
  for (const Parameter& parameter : problem.parameters) {
    if (parameter.required && !values.contains(parameter.name)) {
      throw InputError(fmt::format("{} needs the parameter '{}': {}", problem.name, parameter.name,
                                   parameter.help));
    }
    if (has_value(parameter.default_value)) {
      values.try_emplace(parameter.name, parameter.default_value);
    }
  }
  return values;
}

}  // namespace twinbench::harness
