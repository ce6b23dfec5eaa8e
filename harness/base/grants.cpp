#include "base/grants.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/arrays.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::optional<std::int64_t> positive_variable(const char* name) {
  const char* text = std::getenv(name);
  const std::int64_t number = text != nullptr ? leading_number<std::int64_t>(text) : 0;
  return number > 0 ? std::optional(number) : std::nullopt;
}

}  // namespace

bool in_slurm_job() {
  return positive_variable("SLURM_JOB_ID").has_value();
}

std::optional<std::int64_t> slurm_cores() {
  const std::optional<std::int64_t> own = positive_variable("SLURM_CPUS_PER_TASK");
  return own ? own : positive_variable("SLURM_CPUS_ON_NODE");
}

bool slurm_withholds_gpus() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  return in_slurm_job() && !is_set("CUDA_VISIBLE_DEVICES") && !is_set("SLURM_JOB_GPUS") &&
         !is_set("SLURM_STEP_GPUS") && !is_set("SLURM_GPUS_ON_NODE");
}

double granted_memory_bytes() {
  auto bytes = static_cast<double>(physical_memory());
  const auto lower_to = [&](double limit) {
    constexpr double least_meant = 64e6;  // a node whose memory is not configured has 1 MB
    bytes = limit >= least_meant ? std::min(bytes, limit) : bytes;
  };
  constexpr double mebibyte = 0x1p20;
  lower_to(mebibyte * static_cast<double>(positive_variable("SLURM_MEM_PER_NODE").value_or(0)));
  lower_to(mebibyte * static_cast<double>(positive_variable("SLURM_MEM_PER_CPU").value_or(0) *
                                          slurm_cores().value_or(0)));
  lower_to(leading_number<double>(read_system_file("/sys/fs/cgroup/memory/memory.limit_in_bytes")));

  // The line "0::PATH" names the group in version 2, and each group above it may set a limit.
  const std::string groups = '\n' + read_system_file("/proc/self/cgroup");
  const std::size_t line = groups.find("\n0::");
  std::filesystem::path group =
      line == std::string::npos ? "/"
                                : groups.substr(line + 4, groups.find('\n', line + 1) - line - 4);
  for (bool last = false; !last; group = group.parent_path()) {
    lower_to(leading_number<double>(
        read_system_file("/sys/fs/cgroup" / group.relative_path() / "memory.max")));
    last = !group.has_relative_path();
  }
  return bytes;
}

}  // namespace twinbench::harness
