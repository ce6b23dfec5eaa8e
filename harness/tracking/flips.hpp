// Recognises a series that flips between two levels. Values here are logarithms.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace twinbench::harness {

struct Flips {
  double low = 0;
  double high = 0;
  std::size_t count = 0;
};

/// The two levels, at least `least_gap` apart, between which the latest points keep flipping.
/// There are none once the series has left both, or has settled at one.
std::optional<Flips> find_flips(std::span<const double> values, double least_gap);

}  // namespace twinbench::harness
