// The second stage of tuning. The fastest of many quick looks is partly the luckiest, so the best
// few face the guards, and are then timed afresh and by turns.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "study/tuning/search.hpp"

namespace twinbench::harness {

/// Gives `seconds` to the records of each space's finalists, and of its defaults. The rounds stop
/// at the deadline, but not before there are two.
void confirm(PreparedPoint& prepared, std::span<SearchSpace* const> spaces,
             const ScreeningPace& pace, Deadline deadline,
             const std::function<void(const std::string&, double)>& on_step);

}  // namespace twinbench::harness
