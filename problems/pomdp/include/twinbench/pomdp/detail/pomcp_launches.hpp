// Shares a GPU among a batch's episodes, and launches POMCP's kernels until they are done.
#pragma once

#include <twinbench/pomdp/detail/device_launch.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>

#include <array>
#include <vector>

namespace twinbench::pomdp::detail {

class PomcpLaunches {
 public:
  PomcpLaunches(const Plan& plan, const Batch& batch, const Kernels::Cuda& kernels, int block_size,
                std::size_t memory_limit)
      : batch_(batch),
        parts_{place_alone(plan.alone, {kernels.play_alone, 0, block_size}, memory_limit),
               place_together(plan.together, {kernels.play_together, 0, block_size}, memory_limit)},
        root_logs_(std::span<const float>(plan.root_logs)),
        job_numbers_(std::span<const std::uint32_t>(both(plan.alone.jobs, plan.together.jobs))),
        counts_(std::size_t{warp_threads} * (1 + parts_[1].places.count)),
        words_(std::max(parts_[0].places.count * plan.alone.layout.words,
                        parts_[1].places.count * plan.together.layout.words)) {
    const std::uint32_t* jobs = job_numbers_.data();
    for (Part& part : parts_) {
      part.places.words = words_.data();
      part.places.queue.jobs = jobs;
      part.places.queue.next = counts_.data() + next_episode;
      part.places.unfinished = counts_.data() + unfinished;
      part.places.arrived = counts_.data() + warp_threads;
      jobs += part.places.queue.episodes / batch.episodes;
    }
    constexpr double usual_seconds = 0.25;
    set_seconds(usual_seconds);
  }

  [[nodiscard]] std::size_t resident_episodes() const {
    return std::max(parts_[0].places.count, parts_[1].places.count);
  }

  void set_seconds(double seconds) {
    constexpr double fewest_cycles = 1e5;  // in which a launch gets to its work
    const double cycles =
        std::max(seconds * 1e3 * device_attribute(cudaDevAttrClockRate), fewest_cycles);
    parts_[0].places.cycles = parts_[1].places.cycles = static_cast<long long>(cycles);
  }

  std::uint32_t run(const void* jobs, RandomStream stream, const ResultPointers& results,
                    cudaStream_t queue) const {
    std::array<std::uint32_t, unfinished + 1> counts{};
    std::size_t kept = lost_episodes;  // the first of the counts that a launch starts from 0
    for (Part part : parts_) {
      const PomcpCall call{
          batch_, stream, part.layout, root_logs_.data(), results, counts_.data() + lost_episodes};
      for (bool more = part.places.count > 0; more;
           more = part.places.resumes = counts[unfinished] != 0) {
        kept = part.places.resumes ? unfinished : std::min<std::size_t>(kept, next_episode);
        check_cuda(cudaMemsetAsync(counts_.data() + kept, 0,
                                   (counts_.size() - kept) * sizeof(std::uint32_t), queue),
                   "starting a batch");
        // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion)
        part.launch.queue(queue, {&jobs, &call, &part.places});
        check_cuda(cudaMemcpyAsync(counts.data(), counts_.data(), sizeof counts,
                                   cudaMemcpyDeviceToHost, queue),
                   "playing a batch");
        check_cuda(cudaStreamSynchronize(queue), "playing a batch");
        kept = next_episode;
      }
    }
    return counts[lost_episodes];
  }

 private:
  // The places of the counts. The teams' barriers follow them.
  static constexpr std::size_t lost_episodes = 0;
  static constexpr std::size_t next_episode = 1;
  static constexpr std::size_t unfinished = 2;

  struct Part {
    Layout layout;
    KernelLaunch launch;
    Workspaces places{};
  };

  static std::vector<std::uint32_t> both(std::vector<std::uint32_t> first,
                                         const std::vector<std::uint32_t>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }

  [[nodiscard]] Part with_workspaces(const Plan::Part& planned, const KernelLaunch& launch,
                                     std::size_t most, std::size_t memory_limit) const {
    Part part{planned.layout, launch};
    part.places.queue.episodes = static_cast<std::uint32_t>(planned.jobs.size() * batch_.episodes);
    part.places.count = static_cast<std::uint32_t>(
        workspaces_that_fit(std::min<std::size_t>(part.places.queue.episodes, most),
                            planned.layout.words * sizeof(std::uint32_t), memory_limit));
    return part;
  }

  /// Searches that share a warp wait for one another, so a small batch is spread over many warps.
  [[nodiscard]] Part place_alone(const Plan::Part& planned, const KernelLaunch& launch,
                                 std::size_t memory_limit) const {
    if (planned.jobs.empty()) {
      return {planned.layout, launch};
    }
    // More than this many threads on a multiprocessor push one another's trees out of the cache.
    constexpr std::size_t most_threads = 384;
    const std::size_t threads =
        std::min(static_cast<std::size_t>(resident_blocks(launch.kernel, launch.block_size)) *
                     launch.block_size,
                 most_threads * device_attribute(cudaDevAttrMultiProcessorCount));
    Part part = with_workspaces(planned, launch, threads, memory_limit);
    part.places.per_warp = static_cast<std::uint32_t>(
        divide_up<std::size_t>(part.places.count, threads / warp_threads));
    part.launch.blocks = divide_up<std::size_t>(divide_up(part.places.count, part.places.per_warp),
                                                launch.block_size / warp_threads);
    return part;
  }

  /// A team has a thread for each simulation of a group, as far as the episodes leave it blocks.
  [[nodiscard]] Part place_together(const Plan::Part& planned, const KernelLaunch& launch,
                                    std::size_t memory_limit) const {
    if (planned.jobs.empty()) {
      return {planned.layout, launch};
    }
    const std::size_t resident = resident_blocks(launch.kernel, launch.block_size);
    Part part = with_workspaces(planned, launch, resident, memory_limit);
    part.places.blocks_each = static_cast<std::uint32_t>(
        std::min(divide_up<std::size_t>(planned.layout.group, launch.block_size),
                 resident / part.places.count));
    part.launch.blocks = std::size_t{part.places.count} * part.places.blocks_each;
    part.launch.cooperative = part.places.blocks_each > 1;
    return part;
  }

  Batch batch_;
  std::array<Part, 2> parts_;
  DeviceArray<float> root_logs_;
  DeviceArray<std::uint32_t> job_numbers_;
  DeviceArray<std::uint32_t> counts_;
  DeviceArray<std::uint32_t> words_;
};

}  // namespace twinbench::pomdp::detail
