// Speed-ups among the cases of one point.
#pragma once

#include <span>

#include "record/record.hpp"

namespace twinbench::harness {

/// The baseline is the fastest case that passed, of the implementation that the study names, or
/// else of those that do the problem's own work on the CPU. Every other case that passed is given
/// its speed-up over that one; the rest are given none.
void add_speedups(std::span<CaseRecord> cases);

}  // namespace twinbench::harness
