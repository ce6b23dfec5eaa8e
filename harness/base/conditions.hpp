// The choices in a spec's `measure` that change what is timed.
#pragma once

#include <compare>

#include "base/value.hpp"

namespace twinbench::harness {

struct Conditions {
  bool cold_cache = false;
  bool pageable = false;
  bool pin_threads = false;

  auto operator<=>(const Conditions&) const = default;

  /// Those that are not at their defaults, as a spec writes them.
  [[nodiscard]] Values values() const {
    Values values;
    if (cold_cache) {
      values["cache"] = "cold";
    }
    if (pageable) {
      values["transfers"] = "pageable";
    }
    if (pin_threads) {
      values["pin_threads"] = true;
    }
    return values;
  }
};

}  // namespace twinbench::harness
