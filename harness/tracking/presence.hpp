// Which series are still being measured.
#pragma once

#include "tracking/series.hpp"

namespace twinbench::harness {

/// Sets each series' `presence` and hands the last pass of a
/// series that was replaced on to its successor.
void settle_presence(History& history);

}  // namespace twinbench::harness
