// Sharing rollouts and batches among threads.
#include <twinbench/pomdp/pomcp.hpp>
#include <twinbench/pomdp/rollout.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <new>

namespace twinbench::pomdp {
namespace detail {
namespace {

std::size_t thread_count(int wanted, std::size_t tasks) {
  return std::min<std::size_t>(wanted > 0 ? wanted : omp_get_max_threads(), tasks);
}

/// Trees are read at random, so huge pages spare many misses of the TLB.
std::uint32_t* allocate_words(std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t bytes = (count * sizeof(std::uint32_t) / huge_page + 1) * huge_page;
  void* memory = std::aligned_alloc(huge_page, bytes);
  if (memory == nullptr) {
    throw std::bad_alloc();
  }
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);  // only advice, so a refusal does not matter
#endif
  return static_cast<std::uint32_t*>(memory);
}

}  // namespace

Totals sum_tiles(std::uint32_t episodes, std::uint32_t size, int threads,
                 const std::function<Totals(std::uint32_t, int)>& tile) {
  // A task is a power of two of tiles, so its sum is a subtree of the whole.
  constexpr std::uint32_t most_tasks = 1024;
  const std::uint32_t tiles = (episodes - 1) / size + 1;
  const std::uint32_t task_tiles = std::bit_ceil((tiles - 1) / most_tasks + 1);
  std::vector<Totals> sums((tiles - 1) / task_tiles + 1);
#pragma omp parallel for schedule(dynamic) num_threads(thread_count(threads, sums.size()))
  for (std::uint32_t task = 0; task < sums.size(); ++task) {
    PairwiseSum sum;
    const std::uint32_t end = std::min(tiles, (task + 1) * task_tiles);
    for (std::uint32_t index = task * task_tiles; index < end; ++index) {
      sum.add(tile(index, omp_get_thread_num()));
    }
    sums[task] = sum.result();
  }
  PairwiseSum sum;
  for (const Totals& part : sums) {
    sum.add(part);
  }
  return sum.result();
}

void BatchThreads::Free::operator()(std::uint32_t* words) const {
  std::free(words);
}

BatchThreads::BatchThreads(Plan plan, const Batch& batch, std::size_t jobs,
                           const Kernels::Cpu& kernels, int threads)
    : plan_(std::move(plan)),
      batch_(batch),
      kernels_(kernels),
      next_(jobs),
      threads_(thread_count(threads, jobs * batch.episodes)) {
  // A thread leaves lanes idle before it leaves another thread idle, or takes too much memory.
  constexpr std::size_t most_thread_words = std::size_t{1} << 26;
  players_ = std::min({std::size_t{kernels.lanes}, std::size_t{batch.episodes},
                       (jobs * batch.episodes - 1) / threads_ + 1,
                       std::max<std::size_t>(most_thread_words / plan_.layout.words, 1)});
  workspaces_.reset(allocate_words(threads_ * players_ * plan_.layout.words));
}

void BatchThreads::run(const void* jobs, std::size_t job_bytes, RandomStream stream,
                       const ResultPointers& results) {
  const PomcpCall call{batch_, stream, plan_.layout, plan_.root_logs.data(), results};
  std::ranges::fill(next_, 0);
#pragma omp parallel num_threads(threads_)
  {
    // Threads start at different jobs, and then help with whatever episodes are left.
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    for (std::size_t turn = 0; turn < next_.size(); ++turn) {
      const std::size_t job = (thread * next_.size() / threads_ + turn) % next_.size();
      kernels_.play_slice(static_cast<const std::byte*>(jobs) + job * job_bytes, call,
                          {.job = static_cast<std::uint32_t>(job),
                           .next = &next_[job],
                           .workspaces = workspaces_.get() + thread * players_ * call.layout.words,
                           .players = static_cast<std::uint32_t>(players_)});
    }
  }
}

}  // namespace detail

Totals totals_of(const Results& results, const Batch& batch, std::size_t job) {
  detail::PairwiseSum sum;
  for (std::size_t index = job * batch.episodes; index < (job + 1) * batch.episodes; ++index) {
    sum.add(detail::totals_of(results.returns.at(index), results.moves.at(index)));
  }
  return sum.result();
}

}  // namespace twinbench::pomdp
