// Reading what a plugin passes through the C interface, whichever release it was built against.
#pragma once

#include <twinbench/plugin.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/value.hpp"

namespace twinbench::harness {

/// A copy in which the fields that the plugin's release lacked are zero.
template <class Struct>
Struct read_sized(const Struct* given) {
  constexpr std::size_t too_small = 2 * sizeof(std::uint32_t);
  if (given == nullptr || given->size <= too_small) {
    throw std::invalid_argument("a struct of the plugin interface does not state its size");
  }
  Struct copy{};
  std::memcpy(&copy, given, std::min<std::size_t>(given->size, sizeof copy));
  return copy;
}

template <class Struct>
std::vector<Struct> read_list(const Struct* const* list) {
  std::vector<Struct> entries;
  for (; list != nullptr && *list != nullptr; ++list) {
    entries.push_back(read_sized(*list));
  }
  return entries;
}

inline std::string read_text(const char* text) {
  return text != nullptr ? text : "";
}

/// Reads `given` as a value of `kind`. A whole number serves as a real, and any text as any other.
inline Value read_abi_value(const TwinbenchValue& given, std::int32_t kind,
                            const std::string& name) {
  const auto is_text = [](std::int32_t some) {
    return some >= TWINBENCH_CHOICE && some <= TWINBENCH_FILE;
  };
  if (is_text(kind) && is_text(given.kind)) {
    return read_text(given.text);
  }
  if (kind == TWINBENCH_REAL && given.kind == TWINBENCH_INTEGER) {
    return static_cast<double>(given.integer);
  }
  if (kind == given.kind && kind == TWINBENCH_BOOL) {
    return given.integer != 0;
  }
  if (kind == given.kind && kind == TWINBENCH_INTEGER) {
    return given.integer;
  }
  if (kind == given.kind && kind == TWINBENCH_REAL) {
    return given.real;
  }
  if (kind == given.kind && kind == TWINBENCH_VECTOR && given.count >= 0) {
    return std::vector<double>(given.numbers, given.numbers + given.count);
  }
  throw std::invalid_argument("the value given for '" + name + "' is of the wrong kind");
}

}  // namespace twinbench::harness
