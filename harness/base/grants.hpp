// What a Slurm job or a container lets this process use.
#pragma once

#include <cstdint>
#include <optional>

namespace twinbench::harness {

bool in_slurm_job();

/// Absent outside a job.
std::optional<std::int64_t> slurm_cores();

/// Whether this is a job that asked for no GPU. A cluster may let it see them all the same.
bool slurm_withholds_gpus();

/// The machine's memory, or less where the job or a control group has less.
double granted_memory_bytes();

}  // namespace twinbench::harness
