// What the paired rounds of `nightly` have shown about a series.
#pragma once

#include <optional>
#include <span>

#include "tracking/series.hpp"
#include "tracking/trend.hpp"

namespace twinbench::harness {

/// The nights since paired rounds first found it slower, if nothing has shown it mended. They all
/// have one good commit.
std::span<const PairedPoint> confirmed_slowdown(const Series& series, double threshold);

/// The last point of which paired rounds showed that it is no slower than the code of the
/// slowdown's standard. The machine has then changed, or the code is mended.
std::optional<std::size_t> point_that_clears(const Series& series, const Change& slowdown);

}  // namespace twinbench::harness
