// Other ways than `parallel_ranges` to share a kernel's work among threads.
#pragma once

#include <twinbench/common/cpu.hpp>

#include <atomic>
#include <vector>

namespace twinbench::detail {

/// As `parallel_ranges`, but any team has all the threads, which must be at least 1. GCC's OpenMP
/// ends and restarts threads whenever a team's size changes, which costs more than a short pass.
template <class Index, class Body>
void whole_team_ranges(Index count, std::size_t grain, int threads, const Body& body) {
  const auto size = static_cast<std::size_t>(count);
  const std::size_t padded = size <= grain ? size : std::max(size, grain * threads);
  parallel_ranges(padded, grain, threads, [&](std::size_t begin, std::size_t end) {
    if (begin < size) {
      body(static_cast<Index>(begin), static_cast<Index>(std::min(end, size)));
    }
  });
}

/// Calls `body(thread, begin, end)` in a whole team, for a `body` that is cheap to enter. A thread
/// takes its own share piece by piece, so that a repeated call finds it in that thread's cache, and
/// then what is left of the others'. Without that, a core that is shared or interrupted holds up
/// all the rest. `thread` is below `team`, which is at least 1.
template <class Body>
void balanced_team_ranges(std::size_t count, std::size_t grain, int team, const Body& body) {
  const std::size_t grains = (count + grain - 1) / grain;
  const auto threads = static_cast<std::size_t>(team);
  if (threads == 1 || grains <= threads) {
    whole_team_ranges(count, grain, team,
                      [&](std::size_t begin, std::size_t end) { body(begin / grain, begin, end); });
    return;
  }
  constexpr std::size_t most_pieces = 64;  // of a share
  constexpr std::size_t cache_line = 64;
  struct alignas(cache_line) Counter {
    std::atomic<std::size_t> taken{0};  // in grains
  };
  std::vector<Counter> shares(threads);
  const std::size_t piece = (grains - 1) / (threads * most_pieces) + 1;
  run_shares(threads, [&](std::size_t thread) {
    for (std::size_t turn = 0; turn < threads; ++turn) {
      const std::size_t share = (thread + turn) % threads;
      const std::size_t first = grains * share / threads;
      const std::size_t last = grains * (share + 1) / threads;
      std::atomic<std::size_t>& taken = shares[share].taken;
      while (first + taken.load(std::memory_order_relaxed) < last) {
        const std::size_t begin = first + taken.fetch_add(piece, std::memory_order_relaxed);
        if (begin < last) {
          body(thread, begin * grain, std::min(count, std::min(begin + piece, last) * grain));
        }
      }
    }
  });
}

/// As `parallel_ranges`, and balanced in that way.
template <class Body>
void balanced_ranges(std::size_t count, std::size_t grain, int threads, const Body& body) {
  const int team = threads > 0 ? threads : omp_get_max_threads();
  if (count <= grain * team) {
    parallel_ranges(count, grain, threads, body);
    return;
  }
  balanced_team_ranges(count, grain, team,
                       [&](std::size_t, std::size_t begin, std::size_t end) { body(begin, end); });
}

}  // namespace twinbench::detail
