// What a series has done: its changes, and whether it has got worse. docs/tracking.md has the
// method.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "tracking/flips.hpp"
#include "tracking/levels.hpp"

namespace twinbench::harness {

/// The smallest change that counts, as a fraction.
inline constexpr double default_threshold = 0.03;

/// A series with fewer points says too little about its noise to be judged.
inline constexpr std::size_t fewest_points_to_judge = 8;

struct Change {
  std::size_t index = 0;  ///< the first point of the new level
  double ratio = 1;       ///< the new level over the old
  bool worse = false;
  bool gradual = false;  ///< smaller steps added up to it, and the last of them is at `index`
  // Of a slowdown: the points of the level that it is measured from.
  std::size_t standard_begin = 0;
  std::size_t standard_end = 0;
};

class Trend {
 public:
  /// `values` are positive, and so is `threshold`.
  Trend(std::span<const double> values, bool higher_is_better, double threshold);

  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  [[nodiscard]] const std::optional<Flips>& flips() const { return flips_; }

  /// A height of a level or of the flips, in the unit of the values.
  [[nodiscard]] double value_at(double height) const;

  [[nodiscard]] std::vector<Change> changes() const;

  /// From the best earlier level to the last, if that is a change for the worse. With `accepted`,
  /// the levels before the one that begins about that point are forgotten.
  [[nodiscard]] std::optional<Change> slowdown(std::optional<std::size_t> accepted = {}) const;

 private:
  /// Whether `upper` is higher by the threshold, and by more than noise explains.
  [[nodiscard]] bool exceeds(const Level& upper, const Level& lower) const;
  [[nodiscard]] Change change_between(const Level& before, const Level& after) const;

  double sign_;  // heights are logarithms, with the sign that makes higher worse
  double least_step_;
  std::vector<Level> levels_;
  std::optional<Flips> flips_;
};

}  // namespace twinbench::harness
