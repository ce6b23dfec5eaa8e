#include "base/cores.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "base/files.hpp"

namespace twinbench::harness {
namespace {

cpu_set_t affinity() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    throw_system_error("cannot read the cores that this process may use");
  }
  return allowed;
}

void set_affinity(const cpu_set_t& chosen) {
  if (sched_setaffinity(0, sizeof chosen, &chosen) != 0) {
    throw_system_error("cannot pin a thread");
  }
}

}  // namespace

std::vector<int> allowed_cores() {
  const cpu_set_t allowed = affinity();
  std::map<std::string, int> taken;  // of each core's hardware threads
  std::vector<std::pair<int, int>> ranked;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) {
      const std::string siblings = read_system_file(
          fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", core));
      ranked.emplace_back(taken[siblings]++, core);
    }
  }
  std::ranges::sort(ranked);
  std::vector<int> cores(ranked.size());
  std::ranges::transform(ranked, cores.begin(), &std::pair<int, int>::second);
  return cores;
}

void confine_to(std::span<const int> cores) {
  cpu_set_t chosen;
  CPU_ZERO(&chosen);
  for (const int core : cores) {
    CPU_SET(core, &chosen);
  }
  set_affinity(chosen);
}

int current_core() {
  return sched_getcpu();
}

void move_to(int core) {
  if (const cpu_set_t allowed = affinity(); CPU_ISSET(core, &allowed)) {
    confine_to({&core, 1});
    set_affinity(allowed);
  }
}

std::size_t cache_filler_bytes(std::size_t cores) {
  constexpr long least_private = 2L << 20;  // where the system does not say
  constexpr long least_shared = 32L << 20;
  return cache_flush_factor * (cores * std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), least_private) +
                               std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), least_shared));
}

}  // namespace twinbench::harness
