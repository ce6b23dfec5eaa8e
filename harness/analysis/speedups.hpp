// Speed-ups among the cases of one point.
#pragma once

#include <span>

#include "record/record.hpp"

namespace twinbench::harness {

/// The baseline is the fastest CPU case that passed and does the problem's own work. Every other
/// case that passed is given its speed-up over that one; the rest are given none.
void add_speedups(std::span<CaseRecord> cases);

}  // namespace twinbench::harness
