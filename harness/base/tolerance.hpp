// How far an output may lie from the reference's.
#pragma once

#include <optional>

#include "base/value.hpp"

namespace twinbench::harness {

/// An element may differ by atol + rtol * |reference|. A part that is absent follows from its type.
struct Tolerance {
  std::optional<double> rtol{};
  std::optional<double> atol{};

  auto operator<=>(const Tolerance&) const = default;

  /// This one, with the other's parts where it has none.
  [[nodiscard]] Tolerance over(const Tolerance& other) const {
    return {rtol ? rtol : other.rtol, atol ? atol : other.atol};
  }

  /// As a spec writes it.
  [[nodiscard]] Values values() const {
    Values values;
    if (rtol) {
      values["rtol"] = *rtol;
    }
    if (atol) {
      values["atol"] = *atol;
    }
    return values;
  }
};

}  // namespace twinbench::harness
