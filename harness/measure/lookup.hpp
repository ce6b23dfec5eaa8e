// Finds the one implementation that a binding's `load` asks for.
#pragma once

#include "measure/bench.hpp"

namespace twinbench::harness {

/// All but the help. Throws if there is no such implementation, or if it cannot run here.
Lookup look_up(const Bench& bench, const Inquiry& inquiry);

}  // namespace twinbench::harness
