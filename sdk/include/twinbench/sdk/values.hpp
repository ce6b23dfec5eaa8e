// Values of parameters, settings and metrics, and their form in the C interface.
#pragma once

#include <twinbench/plugin.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace twinbench::sdk {

/// A choice, a text and a file are all strings. `std::monostate` is "no value".
using Value =
    std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<double>>;

namespace detail {

/// The result points into `name` and `value`.
inline TwinbenchValue to_abi(const char* name, const Value& value) {
  TwinbenchValue result{};
  result.size = sizeof result;
  result.name = name;
  if (const auto* flag = std::get_if<bool>(&value)) {
    result.kind = TWINBENCH_BOOL;
    result.integer = *flag ? 1 : 0;
  } else if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    result.kind = TWINBENCH_INTEGER;
    result.integer = *integer;
  } else if (const auto* real = std::get_if<double>(&value)) {
    result.kind = TWINBENCH_REAL;
    result.real = *real;
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    result.kind = TWINBENCH_TEXT;
    result.text = text->c_str();
  } else if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
    result.kind = TWINBENCH_VECTOR;
    result.numbers = numbers->data();
    result.count = static_cast<std::int64_t>(numbers->size());
  }
  return result;
}

/// Finds the entry called `name` in a list of the C interface, or returns null.
template <class Entry>
const Entry* find_named(const Entry* const* list, std::string_view name) {
  for (; list != nullptr && *list != nullptr; ++list) {
    if (name == (*list)->name) {
      return *list;
    }
  }
  return nullptr;
}

}  // namespace detail
}  // namespace twinbench::sdk
