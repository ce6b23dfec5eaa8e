// Sharing rollouts and batches among threads.
#include <twinbench/pomdp/pomcp.hpp>
#include <twinbench/pomdp/rollout.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <new>
#include <thread>

namespace twinbench::pomdp {
namespace detail {
namespace {

std::size_t thread_count(int wanted, std::size_t tasks) {
  return std::min<std::size_t>(wanted > 0 ? wanted : omp_get_max_threads(), tasks);
}

/// A wait is mostly over within microseconds, so a thread spins for that long, and then gives its
/// core to whoever is late.
struct alignas(64) Barrier {
  std::atomic<std::uint64_t> arrived = 0;

  static void wait(void* erased, std::uint32_t threads) {
    constexpr int patient_spins = 20'000;
    std::atomic<std::uint64_t>& count = static_cast<Barrier*>(erased)->arrived;
    const std::uint64_t awaited = (count.fetch_add(1) / threads + 1) * threads;
    for (int spins = 0; count.load(std::memory_order_acquire) < awaited;
         spins += spins < patient_spins ? 1 : 0) {
      if (spins == patient_spins) {
        std::this_thread::yield();
      }
    }
  }
};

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

BatchThreads::BatchThreads(Plan plan, const Batch& batch, const Kernels::Cpu& kernels, int threads)
    : plan_(std::move(plan)),
      batch_(batch),
      kernels_(kernels),
      next_(plan_.alone.jobs.size()),
      threads_(thread_count(threads, next_.size() * batch.episodes)) {
  if (threads_ > 0) {
    // A thread leaves lanes idle before it leaves another thread idle, or takes too much memory.
    constexpr std::size_t most_thread_words = std::size_t{1} << 26;
    players_ = std::min({std::size_t{kernels.lanes}, std::size_t{batch.episodes},
                         (next_.size() * batch.episodes - 1) / threads_ + 1,
                         std::max<std::size_t>(most_thread_words / plan_.alone.layout.words, 1)});
  }
  // Threads share a search only where there are too few, and each must then have enough of a group.
  constexpr std::size_t fewest_members = 64;
  const std::size_t episodes = plan_.together.jobs.size() * batch.episodes;
  teams_ = thread_count(threads, episodes);
  team_threads_ = thread_count(
      threads, episodes * std::max<std::size_t>(plan_.together.layout.group / fewest_members, 1));
  workspaces_.reset(allocate_words(std::max(threads_ * players_ * plan_.alone.layout.words,
                                            teams_ * plan_.together.layout.words)));
}

std::uint32_t BatchThreads::run(const void* jobs, std::size_t job_bytes, RandomStream stream,
                                const ResultPointers& results) {
  std::uint32_t lost = 0;
  if (threads_ > 0) {
    play_alone(jobs, job_bytes,
               {batch_, stream, plan_.alone.layout, plan_.root_logs.data(), results, &lost});
  }
  if (teams_ > 0) {
    play_together(jobs,
                  {batch_, stream, plan_.together.layout, plan_.root_logs.data(), results, &lost});
  }
  return lost;
}

void BatchThreads::play_alone(const void* jobs, std::size_t job_bytes, const PomcpCall& call) {
  std::ranges::fill(next_, 0);
#pragma omp parallel num_threads(threads_)
  {
    // Threads start at different jobs, and then help with whatever episodes are left.
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    for (std::size_t turn = 0; turn < next_.size(); ++turn) {
      const std::size_t place = (thread * next_.size() / threads_ + turn) % next_.size();
      const std::uint32_t job = plan_.alone.jobs[place];
      kernels_.play_slice(static_cast<const std::byte*>(jobs) + job * job_bytes, call,
                          {.job = job,
                           .next = &next_[place],
                           .workspaces = workspaces_.get() + thread * players_ * call.layout.words,
                           .players = static_cast<std::uint32_t>(players_)});
    }
  }
}

void BatchThreads::play_together(const void* jobs, const PomcpCall& call) {
  std::uint32_t next = 0;
  const std::vector<std::uint32_t>& numbers = plan_.together.jobs;
  const EpisodeQueue queue{numbers.data(),
                           static_cast<std::uint32_t>(numbers.size() * batch_.episodes), &next};
  std::vector<ThreadTeam::Note> notes(team_threads_);
  std::vector<Barrier> barriers(teams_);
#pragma omp parallel num_threads(team_threads_)
  {
    // OpenMP may grant fewer threads than were asked for.
    const auto threads = static_cast<std::size_t>(omp_get_num_threads());
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    const std::size_t teams = std::min(teams_, threads);
    const std::size_t team = thread * teams / threads;
    const std::size_t first = (team * threads + teams - 1) / teams;
    const auto size =
        static_cast<std::uint32_t>(((team + 1) * threads + teams - 1) / teams - first);
    kernels_.play_in_team(jobs, call, queue, workspaces_.get() + team * call.layout.words,
                          {static_cast<std::uint32_t>(thread - first), size, &notes[first],
                           Barrier::wait, &barriers[team]});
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
