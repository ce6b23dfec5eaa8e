// This machine, as a run records it.
#pragma once

#include "machine/quotas.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// Everything but the GPU, which only a worker may touch.
Machine describe_machine(const Allocation& allocation);

}  // namespace twinbench::harness
