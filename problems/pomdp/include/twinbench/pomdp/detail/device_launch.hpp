// What the classes that launch this library's kernels share.
#pragma once

#include <twinbench/common/cuda.hpp>
#include <twinbench/common/detail/counting.hpp>
#include <twinbench/pomdp/episodes.hpp>

#include <algorithm>
#include <cstdint>
#include <twinbench/pomdp/detail/play.hpp>
#include <twinbench/pomdp/detail/workspace.hpp>

namespace twinbench::pomdp::detail {

using twinbench::detail::divide_up;
using twinbench::detail::KernelLaunch;

inline constexpr int warp_threads = 32;

/// The memory of the episodes that a POMCP kernel plays at once, and which threads play them.
struct Workspaces {
  std::uint32_t* words;
  EpisodeQueue queue;
  std::uint32_t* unfinished;  // set if another launch must follow
  std::uint32_t* arrived;     // a count for each team's barrier, a line apart
  long long cycles;           // after which a launch winds up
  std::uint32_t count;
  std::uint32_t per_warp;     // where a thread has one
  std::uint32_t blocks_each;  // where a team has one
  bool resumes;
};

/// Gives `options`, or throws `std::invalid_argument` unless a block is a whole number of warps.
inline CudaOptions with_whole_warps(const CudaOptions& options) {
  if (options.block_size % warp_threads != 0) {
    throw std::invalid_argument("block_size " + std::to_string(options.block_size) +
                                " cannot work: it must be a multiple of 32");
  }
  return options;
}

/// How many workspaces of `bytes` to hold at once: `wanted`, or as many as fit in `limit` bytes and
/// in nine tenths of the free memory. A limit of 0 is none. Throws `std::invalid_argument` if not
/// even one fits.
inline std::size_t workspaces_that_fit(std::size_t wanted, std::size_t bytes, std::size_t limit) {
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "asking the GPU for its free memory");
  const std::size_t usable = std::min(free / 10 * 9, limit != 0 ? limit : free);
  if (usable < bytes) {
    throw std::invalid_argument("one episode needs " + std::to_string(bytes) +
                                " bytes on the GPU, and only " + std::to_string(usable) +
                                " may be used");
  }
  return std::min(wanted, usable / bytes);
}

/// Queues rollouts in parts of about 2^32 steps, or of one episode for each thread, since a
/// desktop's watchdog ends a kernel that runs for seconds. `arguments` point to `call` too.
inline void queue_in_parts(const KernelLaunch& launch, cudaStream_t stream, RolloutCall& call,
                           std::size_t step_cost, std::initializer_list<const void*> arguments) {
  const std::size_t threads = launch.blocks * launch.block_size;
  const std::size_t part =
      threads * std::max<std::size_t>(
                    (std::size_t{1} << 32) / step_cost / call.episodes.horizon / threads, 1);
  for (call.begin = 0; call.begin < call.episodes.count; call.begin = call.end) {
    call.end =
        static_cast<std::uint32_t>(std::min<std::size_t>(call.begin + part, call.episodes.count));
    launch.queue(stream, arguments);
  }
}

/// Room for the totals of every 32 episodes, and the launches that add them up.
class DeviceSum {
 public:
  DeviceSum(const void* kernel, std::uint32_t episodes)
      : kernel_(kernel),
        count_(divide_up<std::size_t>(episodes, warp_threads)),
        totals_(count_ + divide_up<std::size_t>(count_, block_size)) {}

  [[nodiscard]] Totals* partial() const { return totals_.data(); }

  void add_into(Totals* result, cudaStream_t stream) const {
    Totals* terms = partial();
    Totals* sums = terms + count_;
    std::size_t count = count_;
    do {
      const std::size_t blocks = divide_up<std::size_t>(count, block_size);
      const auto term_count = static_cast<std::uint32_t>(count);
      KernelLaunch{kernel_, blocks, block_size}.queue(
          // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion)
          stream, {&terms, &term_count, blocks == 1 ? &result : &sums});
      std::swap(terms, sums);
      count = blocks;
    } while (count > 1);
  }

 private:
  static constexpr int block_size = warp_threads * warp_threads;

  const void* kernel_;
  std::size_t count_;
  DeviceArray<Totals> totals_;
};

/// Calls `run(totals)` with room for them on the GPU, and waits for them.
template <class Run>
Totals fetch_totals(const DeviceWork& work, const Run& run) {
  const DeviceArray<Totals> totals(1);
  run(totals.data());
  work.wait();
  return totals.to_host()[0];
}

}  // namespace twinbench::pomdp::detail
