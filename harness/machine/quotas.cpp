#include "machine/quotas.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <sstream>

#include "base/arrays.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

/// The folders of this process's control groups, and of all above them, since each may set a limit.
/// Those of version 1 belong to one controller. A container may see only the last of them.
std::vector<std::filesystem::path> control_groups(const std::filesystem::path& root,
                                                  const std::string& controller) {
  const std::filesystem::path mount = root / "sys/fs/cgroup";
  std::vector<std::filesystem::path> folders{mount, mount / controller};
  // A line is NUMBER:CONTROLLERS:PATH, and names no controller in version 2.
  std::istringstream lines(read_system_file(root / "proc/self/cgroup"));
  std::string controllers;
  std::string path;
  for (std::string number; std::getline(lines, number, ':') &&
                           std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    if (!controllers.empty() &&
        (',' + controllers + ',').find(',' + controller + ',') == std::string::npos) {
      continue;
    }
    std::filesystem::path folder = controllers.empty() ? mount : mount / controller;
    for (const std::filesystem::path& part : std::filesystem::path(path).relative_path()) {
      folders.push_back(folder /= part);
    }
  }
  return folders;
}

}  // namespace

std::optional<double> cpu_quota(const std::filesystem::path& root) {
  std::optional<double> least;
  for (const std::filesystem::path& group : control_groups(root, "cpu")) {
    std::istringstream limit(read_system_file(group / "cpu.max") +
                             read_system_file(group / "cpu.cfs_quota_us") +
                             read_system_file(group / "cpu.cfs_period_us"));
    double quota = 0;
    double period = 0;
    if (limit >> quota >> period && quota > 0 && period > 0) {
      least = std::min(least.value_or(quota / period), quota / period);
    }
  }
  return least;
}

std::int64_t usable_threads(const Allocation& allocation) {
  cpu_set_t allowed;
  std::int64_t threads = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? CPU_COUNT(&allowed)
                             : sysconf(_SC_NPROCESSORS_ONLN);
  if (const std::optional<double> quota = cpu_quota()) {
    threads = std::min(threads, static_cast<std::int64_t>(std::ceil(*quota)));
  }
  return std::min(threads, allocation.cores.value_or(threads));
}

double usable_memory_bytes(const Allocation& allocation, const std::filesystem::path& root) {
  auto bytes = static_cast<double>(physical_memory());
  const auto lower_to = [&](double limit) {
    constexpr double least_meant = 64e6;  // a node whose memory is not configured has 1 MB
    bytes = limit >= least_meant ? std::min(bytes, limit) : bytes;
  };
  std::ranges::for_each(allocation.memory_limits, lower_to);
  for (const std::filesystem::path& group : control_groups(root, "memory")) {
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      lower_to(leading_number<double>(read_system_file(group / file)));
    }
  }
  return bytes;
}

}  // namespace twinbench::harness
