// Values of parameters, settings and metrics.
#pragma once

#include <twinbench/sdk/values.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::harness {

using sdk::Value;
using Values = std::map<std::string, Value>;

/// A value as a plugin is given it.
struct Argument {
  std::string name;
  std::int32_t kind = 0;  ///< TWINBENCH_BOOL and so on
  Value value;
};

inline Values values_of(const std::vector<Argument>& arguments) {
  Values values;
  for (const Argument& argument : arguments) {
    values[argument.name] = argument.value;
  }
  return values;
}

inline bool has_value(const Value& value) {
  return !std::holds_alternative<std::monostate>(value);
}

/// The shortest text that reads back as `number`; whole numbers have no exponent below 1e15.
std::string format_number(double number);

/// A value as it stands in a case's name. Different values give different text.
std::string format_value(const Value& value);

/// `key=value,...`
std::string format_values(const Values& values, std::string_view separator = ",");

/// "bool", "integer" and so on; empty for an unknown kind.
std::string_view kind_name(std::int32_t kind);

/// Null unless it is there, and of that type.
template <class Type>
const Type* find_value(const Values& values, const std::string& name) {
  const auto found = values.find(name);
  return found == values.end() ? nullptr : std::get_if<Type>(&found->second);
}

}  // namespace twinbench::harness
