// This machine, as a run records it.
#pragma once

#include "base/record.hpp"

namespace twinbench::harness {

/// Everything but the GPU, which only a worker may touch.
Machine describe_machine();

}  // namespace twinbench::harness
