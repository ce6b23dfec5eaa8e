#include "slurm/allocation.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::optional<std::int64_t> positive_variable(const char* name) {
  const char* text = std::getenv(name);
  const std::int64_t number = text != nullptr ? leading_number<std::int64_t>(text) : 0;
  return number > 0 ? std::optional(number) : std::nullopt;
}

std::int64_t granted_gpus() {
  if (const std::optional<std::int64_t> count = positive_variable("SLURM_GPUS_ON_NODE")) {
    return *count;
  }
  for (const char* name : {"SLURM_STEP_GPUS", "SLURM_JOB_GPUS"}) {  // all that older releases set
    if (const char* numbers = std::getenv(name)) {
      return std::ranges::count(std::string_view(numbers), ',') + 1;
    }
  }
  return 0;
}

}  // namespace

Allocation slurm_allocation() {
  Allocation allocation{.is_job = positive_variable("SLURM_JOB_ID").has_value(),
                        .cores = positive_variable("SLURM_CPUS_PER_TASK")};
  allocation.cores = allocation.cores ? allocation.cores : positive_variable("SLURM_CPUS_ON_NODE");

  const auto bytes_in = [](const char* name) {
    constexpr double mebibyte = 0x1p20;
    return mebibyte * static_cast<double>(positive_variable(name).value_or(0));
  };
  allocation.memory_limits = {
      bytes_in("SLURM_MEM_PER_NODE"),
      bytes_in("SLURM_MEM_PER_CPU") * static_cast<double>(allocation.cores.value_or(0)),
      bytes_in("SLURM_MEM_PER_GPU") * static_cast<double>(granted_gpus())};

  // A cluster may let a job see GPUs that it has not asked for.
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (allocation.is_job && !is_set("CUDA_VISIBLE_DEVICES") && !is_set("SLURM_JOB_GPUS") &&
      !is_set("SLURM_STEP_GPUS") && !is_set("SLURM_GPUS_ON_NODE")) {
    allocation.no_gpu =
        "Slurm granted this job no GPU; ask for one with --gpus=1, or set CUDA_VISIBLE_DEVICES";
  }
  return allocation;
}

}  // namespace twinbench::harness
