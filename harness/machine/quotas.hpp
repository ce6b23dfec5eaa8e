// How much of the machine this process may use.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace twinbench::harness {

/// What a cluster's scheduler has granted to the job that this process is part of.
struct Allocation {
  bool is_job = false;  ///< other runs on the machine then have cores of their own
  std::optional<std::int64_t> cores{};
  std::vector<double> memory_limits{};  ///< in bytes
  std::string no_gpu{};                 ///< why the job may use no GPU; empty if it may
};

/// The least quota, in cores, of this process's control group and those above it. It reads /proc
/// and /sys under `root`, as `usable_memory_bytes` does.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// The cores that this process may run on, within that quota and the job's allocation.
/// More threads than that would be stopped and started by turns.
std::int64_t usable_threads(const Allocation& allocation);

/// The machine's memory, or less where the job or a control group has less.
double usable_memory_bytes(const Allocation& allocation, const std::filesystem::path& root = "/");

}  // namespace twinbench::harness
