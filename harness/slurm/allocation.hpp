// What Slurm has granted to this process, as its environment variables say.
#pragma once

#include "machine/quotas.hpp"

namespace twinbench::harness {

/// Outside a job it sets no limit.
Allocation slurm_allocation();

}  // namespace twinbench::harness
