// What `check` says.
#pragma once

#include <span>

#include "report/bulletin.hpp"
#include "tracking/gate.hpp"

namespace twinbench::harness {

/// Steady series, and those that have ended, are only counted.
Bulletin gate_bulletin(std::span<const Assessment> assessments, double threshold, int exit_code);

}  // namespace twinbench::harness
