// A point's series: what is observed, and for a timed model when. Each function throws
// `sdk::InvalidParameter` with the cause.
#pragma once

#include <twinbench/particle_filter/detail/family.hpp>
#include <twinbench/particle_filter/timeline.hpp>

namespace twinbench::particle_filter::detail {

struct OwnSeries {
  Form form;
  std::size_t steps;
  std::vector<double> observations;
  Timeline timeline;

  [[nodiscard]] Series<double> view() const {
    return {observations.data(), timeline.instants.data(), timeline.firsts.data(), form};
  }

  /// How often a particle moves in the first so many steps.
  [[nodiscard]] double moves(std::size_t first_steps) const {
    return static_cast<double>(form.is_timed ? timeline.firsts[first_steps] : first_steps);
  }
};

/// The default of `steps`, once the parameters that concern the data have been checked together.
std::int64_t usual_steps(const Family& family, const sdk::Arguments& point);

/// Empty for a model that is not timed.
Timeline timeline_of(const Family& family, const sdk::Arguments& point);

/// Its observations are from `data`, or simulated from the seed, or else all missing.
OwnSeries series_of(const Family& family, const sdk::Preparation& point);

}  // namespace twinbench::particle_filter::detail
