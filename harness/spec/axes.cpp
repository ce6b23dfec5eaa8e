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

std::vector<double> read_numbers(const Node& node, const std::string& name) {
  if (node.kind != Node::Kind::list) {
    return {read_real(node, name)};
  }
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
  const std::string text = fmt::format("{:.15g}", static_cast<double>(number));
  double rounded = 0;
  std::from_chars(text.data(), text.data() + text.size(), rounded);
  return rounded;
}

/// `whole` asks for whole numbers at the ends and for the step.
std::vector<long double> expand_range(const Node& range, const std::string& name, bool whole) {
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
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto place = static_cast<long double>(index);
    values[index] = geometric ? from * std::pow(stride, place) : from + place * stride;
    if (!geometric && !whole && index > 0 && std::abs(values[index]) < std::abs(stride) * slack) {
      values[index] = 0;
    }
  }
  return values;
}

std::vector<double> real_range(const Node& range, const std::string& name) {
  std::vector<double> numbers;
  for (const long double number : expand_range(range, name, false)) {
    numbers.push_back(tidy(number));
  }
  return numbers;
}

void append_range(const Node& range, const Parameter& parameter, std::vector<Value>& values) {
  if (parameter.kind == TWINBENCH_INTEGER) {
    for (const long double number : expand_range(range, parameter.name, true)) {
      values.push_back(within_range(std::int64_t{std::llround(number)}, parameter, range.where));
    }
  } else {
    for (const double number : real_range(range, parameter.name)) {
      values.push_back(within_range(number, parameter, range.where));
    }
  }
}

Value typed_value(const Node& node, const Parameter& parameter) {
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
      return node.kind == Node::Kind::map ? real_range(node, parameter.name)
                                          : read_numbers(node, parameter.name);
    default:
      return node.scalar(parameter.name);
  }
}

void append_values(const Node& node, const Parameter& parameter, std::vector<Value>& values) {
  const bool numeric = parameter.kind == TWINBENCH_INTEGER || parameter.kind == TWINBENCH_REAL;
  if (numeric && node.kind == Node::Kind::map) {
    append_range(node, parameter, values);
  } else if (parameter.is_threads() && lower_case(node.text) == "all") {
    values.emplace_back();
  } else {
    values.push_back(read_value(node, parameter));
  }
  if (values.size() > most_cases) {
    node.where.refuse(fmt::format("{} has more than {} values, the most cases that a run has",
                                  parameter.name, most_cases));
  }
}

}  // namespace

Value read_value(const Node& node, const Parameter& parameter) {
  return within_range(typed_value(node, parameter), parameter, node.where);
}

std::vector<Value> read_axis(const Node& node, const Parameter& parameter) {
  if (node.kind == Node::Kind::list && node.items.empty()) {
    node.where.refuse(fmt::format("the list for {} is empty", parameter.name));
  }
  const auto is_list = [](const NodePointer& item) { return item->kind == Node::Kind::list; };
  const bool one_vector =
      parameter.kind == TWINBENCH_VECTOR && std::ranges::none_of(node.items, is_list);
  std::vector<Value> values;
  if (node.kind != Node::Kind::list || one_vector) {
    append_values(node, parameter, values);
  } else {
    for (const NodePointer& item : node.items) {
      append_values(*item, parameter, values);
    }
  }
  std::set<Value> seen;
  std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
  return values;
}

}  // namespace twinbench::harness
