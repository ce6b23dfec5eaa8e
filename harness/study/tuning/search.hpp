// The first stage of tuning: a quick, checked look at as many settings as the time allows.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "measure/screening.hpp"

namespace twinbench::harness {

using Deadline = std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>>;

inline double seconds_until(Deadline deadline) {
  return std::chrono::duration<double>(deadline - std::chrono::steady_clock::now()).count();
}

/// The cases of one implementation at one point.
struct SearchSpace {
  std::vector<Contestant> contestants;
  std::size_t defaults = 0;  ///< the place of the case in which nothing that varies is changed
  std::size_t size = 0;  ///< of the spec's own cases; the defaults follow them if they are not one

  /// The spec's own that have passed so far, from the fastest.
  [[nodiscard]] std::vector<Contestant*> ranking();

  /// `pace` with a timeout that suits the right settings seen so far, so that a hang costs little.
  [[nodiscard]] ScreeningPace paced(ScreeningPace pace);
};

/// One for each implementation of the point, in its order.
std::vector<SearchSpace> search_spaces(const PlannedPoint& point, std::int64_t all_threads);

/// Tries the defaults, and then the others in a seeded order in which the neighbours of the best so
/// far come first. It tries at least one of the spec's own, whatever the deadline. `on_step` is
/// told each worker's first case, and the share of the space that has been tried.
void search(PreparedPoint& prepared, SearchSpace& space, const ScreeningPace& pace,
            Deadline deadline, const std::function<void(const std::string&, double)>& on_step);

}  // namespace twinbench::harness
