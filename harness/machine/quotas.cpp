#include "machine/quotas.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>

#include "base/arrays.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {

std::int64_t usable_threads(const Allocation& allocation) {
  cpu_set_t allowed;
  std::int64_t threads = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? CPU_COUNT(&allowed)
                             : sysconf(_SC_NPROCESSORS_ONLN);
  std::istringstream limit(read_system_file("/sys/fs/cgroup/cpu.max") +
                           read_system_file("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") +
                           read_system_file("/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (limit >> quota >> period && quota > 0 && period > 0) {
    threads = std::min(threads, (quota + period - 1) / period);
  }
  return std::min(threads, allocation.cores.value_or(threads));
}

double usable_memory_bytes(const Allocation& allocation) {
  auto bytes = static_cast<double>(physical_memory());
  const auto lower_to = [&](double limit) {
    constexpr double least_meant = 64e6;  // a node whose memory is not configured has 1 MB
    bytes = limit >= least_meant ? std::min(bytes, limit) : bytes;
  };
  std::ranges::for_each(allocation.memory_limits, lower_to);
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
