// Sharing a kernel's work among threads.
#pragma once

#include <twinbench/common/instruction_set.hpp>

#include <omp.h>

#include <algorithm>
#include <cstddef>
#include <twinbench/common/detail/team.hpp>

namespace twinbench {

/// How a bulk function uses the CPU. Neither member changes its results.
struct CpuOptions {
  int threads = 0;  ///< 0: as many as OpenMP offers
  InstructionSet instruction_set = default_instruction_set();
};

/// Calls `body(begin, end)` on disjoint ranges that cover [0, count). Each begins at a multiple of
/// `grain`, which should be enough work to repay waking a thread. `body` must not throw.
template <class Body>
void parallel_ranges(std::size_t count, std::size_t grain, int threads, const Body& body) {
  const std::size_t grains = (count + grain - 1) / grain;
  const auto wanted = static_cast<std::size_t>(threads > 0 ? threads : omp_get_max_threads());
  const std::size_t shares = std::min(wanted, grains);
  if (shares <= 1) {
    body(std::size_t{0}, count);
    return;
  }
  detail::run_shares(shares, [&](std::size_t share) {
    body(grains * share / shares * grain, std::min(count, grains * (share + 1) / shares * grain));
  });
}

}  // namespace twinbench
