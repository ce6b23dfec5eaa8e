#include "spec/axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "spec/scalars.hpp"

namespace twinbench::harness {
namespace {

std::string read_choice(const Node& node, const Parameter& parameter) {
  const std::string& given = node.scalar(parameter.name);
  for (const bool exact : {true, false}) {
    for (const std::string& choice : parameter.choices) {
      if (exact ? choice == given : lower_case(choice) == lower_case(given)) {
        return choice;
      }
    }
  }
  node.where.refuse(fmt::format("{} cannot be {}{}", parameter.name, quote(given),
                                suggest(given, parameter.choices)));
}

/// YAML reads [10,000] as 10 and 0. A group such as 000 or 048, hard against the comma after a
/// number, is not how anyone writes a list, unless all is padded to one width: [100,050].
void refuse_grouped_thousands(const Node& list) {
  const auto is_digits = [](const std::string& text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
  };
  for (std::size_t index = 1; index < list.items.size(); ++index) {
    const Node& before = *list.items[index - 1];
    const Node& group = *list.items[index];
    const bool adjacent = group.where.line == before.where.line &&
                          group.where.column == before.where.column + std::ssize(before.text) + 1;
    const bool padded = before.text.size() == 3 && group.text != "000";
    if (adjacent && !padded && is_digits(before.text) && before.text[0] != '0' &&
        is_digits(group.text) && group.text.size() == 3 && group.text[0] == '0') {
      before.where.refuse(fmt::format(
          "in a list, {0},{1} is two values; write {0}_{1} for one, or put a space after the comma",
          before.text, group.text));
    }
  }
}

std::vector<double> read_numbers(const Node& node, const std::string& name) {
  if (node.kind != Node::Kind::list) {
    return {read_real(node, name)};
  }
  refuse_grouped_thousands(node);
  std::vector<double> numbers;
  numbers.reserve(node.items.size());
  for (const NodePointer& item : node.items) {
    numbers.push_back(read_real(*item, "each element of " + name));
  }
  return numbers;
}

Value within_range(Value value, const Parameter& parameter, const Location& where) {
  if (const std::string violation = range_violation(parameter, value); !violation.empty()) {
    where.refuse(parameter.name + " " + violation);
  }
  return value;
}

/// Rounds away the last digits, so that steps of 0.1 give 0.3 and not 0.30000000000000004.
double tidy(long double number) {
  if (std::abs(number) < 1e15 && number == std::trunc(number)) {
    return static_cast<double>(number);
  }
  const std::string text = fmt::format("{:.15g}", static_cast<double>(number));
  double rounded = 0;
  std::from_chars(text.data(), text.data() + text.size(), rounded);
  return rounded;
}

/// `whole` asks for whole numbers at the ends and for the step.
std::vector<long double> expand_range(const Node& range, const std::string& name, bool whole,
                                      std::size_t& range_values) {
  range.allow_keys("a range", {"from", "to", "step", "factor"});
  const bool geometric = range.find("factor") != nullptr;
  if (!range.find("from") || !range.find("to") || geometric == (range.find("step") != nullptr)) {
    range.where.refuse("a range needs 'from', 'to', and either 'step' or 'factor'");
  }
  const auto read = [&](const char* key, bool integer) -> long double {
    const std::string what = fmt::format("'{}' of {}", key, name);
    if (integer) {
      return read_integer(*range.find(key), what);
    }
    return read_real(*range.find(key), what);
  };
  const long double from = read("from", whole);
  const long double to = read("to", whole);
  const long double stride = geometric ? read("factor", false) : read("step", whole);
  const long double steps =
      geometric ? std::log(to / from) / std::log(stride) : (to - from) / stride;
  if (!std::isfinite(steps) || !std::isfinite(stride) || steps < 0 || stride == 0) {
    range.where.refuse(fmt::format("this range of {} never gets from 'from' to 'to'", name));
  }
  if (steps >= most_cases) {
    range.where.refuse(fmt::format("this range has {:.0f} values; a run has at most {} cases",
                                   static_cast<double>(std::floor(steps)) + 1, most_cases));
  }
  constexpr long double slack = 1e-9;  // so that rounding does not lose the last value
  std::vector<long double> values(static_cast<std::size_t>(steps + slack) + 1);
  range_values += values.size();
  if (range_values > most_range_values) {
    range.where.refuse(fmt::format("with this one, the spec's ranges have more than {} values",
                                   most_range_values));
  }
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto place = static_cast<long double>(index);
    values[index] = geometric ? from * std::pow(stride, place) : from + place * stride;
    if (!geometric && !whole && index > 0 && std::abs(values[index]) < std::abs(stride) * slack) {
      values[index] = 0;
    }
  }
  return values;
}

std::vector<double> real_range(const Node& range, const std::string& name,
                               std::size_t& range_values) {
  std::vector<double> numbers;
  for (const long double number : expand_range(range, name, false, range_values)) {
    numbers.push_back(tidy(number));
  }
  return numbers;
}

void append_range(const Node& range, const Parameter& parameter, std::vector<Value>& values,
                  std::size_t& range_values) {
  if (parameter.kind == TWINBENCH_INTEGER) {
    for (const long double number : expand_range(range, parameter.name, true, range_values)) {
      values.push_back(within_range(std::int64_t{std::llround(number)}, parameter, range.where));
    }
  } else {
    for (const double number : real_range(range, parameter.name, range_values)) {
      values.push_back(within_range(number, parameter, range.where));
    }
  }
}

Value typed_value(const Node& node, const Parameter& parameter, std::size_t& range_values) {
  switch (parameter.kind) {
    case TWINBENCH_BOOL:
      return read_bool(node, parameter.name);
    case TWINBENCH_INTEGER:
      return read_integer(node, parameter.name);
    case TWINBENCH_REAL:
      return read_real(node, parameter.name);
    case TWINBENCH_CHOICE:
      return read_choice(node, parameter);
    case TWINBENCH_VECTOR:
      return node.kind == Node::Kind::map ? real_range(node, parameter.name, range_values)
                                          : read_numbers(node, parameter.name);
    default:
      return node.scalar(parameter.name);
  }
}

void append_values(const Node& node, const Parameter& parameter, std::vector<Value>& values,
                   std::size_t& range_values) {
  const bool numeric = parameter.kind == TWINBENCH_INTEGER || parameter.kind == TWINBENCH_REAL;
  if (numeric && node.kind == Node::Kind::map) {
    append_range(node, parameter, values, range_values);
  } else if (parameter.is_threads() && lower_case(node.text) == "all") {
    values.emplace_back();
  } else {
    values.push_back(
        within_range(typed_value(node, parameter, range_values), parameter, node.where));
  }
  if (values.size() > most_cases) {
    node.where.refuse(fmt::format("{} has more than {} values, the most cases that a run has",
                                  parameter.name, most_cases));
  }
}

}  // namespace

Value read_value(const Node& node, const Parameter& parameter) {
  std::size_t range_values = 0;
  return within_range(typed_value(node, parameter, range_values), parameter, node.where);
}

std::vector<Value> read_axis(const Node& node, const Parameter& parameter) {
  std::size_t range_values = 0;
  return read_axis(node, parameter, range_values);
}

std::vector<Value> read_axis(const Node& node, const Parameter& parameter,
                             std::size_t& range_values) {
  if (node.kind == Node::Kind::list && node.items.empty()) {
    node.where.refuse(fmt::format("the list for {} is empty", parameter.name));
  }
  const auto is_list = [](const NodePointer& item) { return item->kind == Node::Kind::list; };
  const bool one_vector =
      parameter.kind == TWINBENCH_VECTOR && std::ranges::none_of(node.items, is_list);
  std::vector<Value> values;
  if (node.kind != Node::Kind::list || one_vector) {
    append_values(node, parameter, values, range_values);
  } else {
    if (parameter.kind == TWINBENCH_INTEGER || parameter.kind == TWINBENCH_REAL) {
      refuse_grouped_thousands(node);
    }
    for (const NodePointer& item : node.items) {
      append_values(*item, parameter, values, range_values);
    }
  }
  std::set<Value> seen;
  std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
  return values;
}

}  // namespace twinbench::harness
