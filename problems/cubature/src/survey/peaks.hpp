// Climbing ln |f| to its peaks, and telling them apart.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "probe.hpp"

namespace twinbench::cubature::detail {

struct Peak {
  std::vector<double> centre;
  std::vector<double> width;     ///< along each axis alone; of a normal, its deviation
  double height;                 ///< as `Probe::heights` gives it
  std::vector<double> spread{};  ///< the same where the others follow a ridge; empty if not known

  /// The logarithm, roughly, of its integral.
  [[nodiscard]] double mass() const;

  [[nodiscard]] double extent(int axis) const {
    return spread.empty() ? width[axis] : std::max(width[axis], spread[axis]);
  }
};

struct Ascent {
  std::vector<Peak> ends;
  std::vector<Peak> trail;  ///< the places on the way that were not far below their end
};

/// Where each start leads within a box whose bounds are in rising order. A start's width is its
/// first step, and its height is not read.
Ascent climb(Probe& probe, const Box& box, std::vector<Peak> starts);

/// One peak for each hill, the highest first, leaving out those whose mass is below `least`.
std::vector<Peak> distinct(Probe& probe, std::vector<Peak> peaks, double least);

/// Starts at those `points` where the height rises again on the way out from the known `peaks`.
std::vector<Peak> rises_beyond(const std::vector<Peak>& peaks, std::span<const double> points,
                               std::span<const double> heights);

/// Spreads a peak over the places of a trail that lie on its slopes.
void follow_ridges(Probe& probe, const std::vector<Peak>& trail, Peak& top);

}  // namespace twinbench::cubature::detail
