#include "tracking/trend.hpp"

#include <algorithm>
#include <cmath>

#include "tracking/noise.hpp"

namespace twinbench::harness {

Trend::Trend(std::span<const double> values, bool higher_is_better, double threshold)
    : sign_(higher_is_better ? -1 : 1), least_step_(std::log1p(threshold) * (1 - 1e-9)) {
  std::vector<double> heights(values.size());
  std::ranges::transform(values, heights.begin(),
                         [&](double value) { return sign_ * std::log(value); });
  // Without a floor on the noise, a count that never varies would make every wobble a level.
  levels_ = fit_levels(heights, least_step_ / 10);
  flips_ = find_flips(heights, least_step_);
}

double Trend::value_at(double height) const {
  return std::exp(sign_ * height);
}

bool Trend::exceeds(const Level& upper, const Level& lower) const {
  // So many, because the fit has chosen these levels out of all, and is repeated every night.
  constexpr double standard_errors = 5;
  return std::min(upper.median - lower.median, upper.mean - lower.mean) >= least_step_ &&
         upper.errors_above(lower) >= standard_errors;
}

Change Trend::change_between(const Level& before, const Level& after) const {
  return {after.begin, value_at(after.median - before.median), after.median > before.median};
}

std::vector<Change> Trend::changes() const {
  std::vector<Change> found;
  std::size_t lowest = 0;  // of the levels since the last change
  std::size_t highest = 0;
  for (std::size_t index = 1; index < levels_.size(); ++index) {
    const Level& level = levels_[index];
    for (const std::size_t earlier : {index - 1, lowest, highest}) {
      if (exceeds(level, levels_[earlier]) || exceeds(levels_[earlier], level)) {
        found.push_back(change_between(levels_[earlier], level));
        found.back().gradual = earlier != index - 1 || level.after_ramp;
        lowest = highest = index;
        break;
      }
    }
    lowest = level.median < levels_[lowest].median ? index : lowest;
    highest = level.median > levels_[highest].median ? index : highest;
  }
  return found;
}

std::optional<Change> Trend::slowdown(std::optional<std::size_t> accepted) const {
  if (levels_.empty()) {
    return std::nullopt;
  }
  // Later points may move the start of an accepted level a little.
  const std::size_t inside = accepted ? *accepted + shortest_level - 1 : 0;
  std::size_t first = 0;
  while (first + 1 < levels_.size() && levels_[first].end <= inside) {
    ++first;
  }
  Level now = levels_.back();
  if (flips_ && now.median > flips_->low + (flips_->high - flips_->low) / 3) {
    // One of its slow spells is no slowdown, but its better level may be one.
    now.median = now.mean = flips_->low;
  }
  constexpr std::size_t shortest_standard = 5;  // a few lucky nights set no standard
  std::optional<std::size_t> best;
  for (std::size_t index = first; index + 1 < levels_.size(); ++index) {
    const Level& level = levels_[index];
    if ((index == first || level.size() >= shortest_standard) && exceeds(now, level) &&
        (!best || level.median < levels_[*best].median)) {
      best = index;
    }
  }
  if (!best) {
    return std::nullopt;
  }
  std::size_t since = levels_.size() - 1;
  while (exceeds(levels_[since - 1], levels_[*best])) {
    --since;
  }
  Change change = change_between(levels_[*best], now);
  change.index = levels_[since].begin;
  change.standard_begin = levels_[*best].begin;
  change.standard_end = levels_[*best].end;
  change.gradual = levels_[since].after_ramp || !exceeds(levels_[since], levels_[since - 1]);
  return change;
}

}  // namespace twinbench::harness
