// Batches of POMCP episodes on the GPU, with the bits of <twinbench/pomdp/pomcp.hpp>. For plain C++
// sources.
#pragma once

#include <twinbench/pomdp/batch.hpp>
#include <twinbench/pomdp/detail/device_launch.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>

#include <vector>

namespace twinbench::pomdp {

/// Holds a workspace for each episode that the GPU plays at once: as many as it has threads and
/// memory for. A thread whose episode ends takes the next, so a larger batch runs in waves.
/// Whatever a model points to must be on the GPU.
template <class Model>
class DevicePomcp : public DeviceWork {
 public:
  /// The workspaces take at most `memory_limit` bytes, if that is not 0. Throws
  /// `std::invalid_argument` for an argument out of range, or if one workspace does not fit.
  DevicePomcp(const std::vector<Job<Model>>& jobs, const Batch& batch,
              const CudaOptions& options = {}, std::size_t memory_limit = 0)
      : DeviceWork(detail::with_whole_warps(options), usual_block_size),
        plan_(detail::plan_for<Model>(jobs, batch)),
        batch_(batch),
        kernel_(detail::cuda_kernels<detail::Kernels, Model>().play_batch),
        jobs_(std::span<const Job<Model>>(jobs)),
        root_logs_(std::span<const float>(plan_.root_logs)),
        next_(1),
        places_(place_workspaces(memory_limit)),
        workspaces_(places_.count * plan_.layout.words) {
    places_.words = workspaces_.data();
  }

  /// Takes other jobs and keeps the memory, if as many of them need the same workspaces.
  [[nodiscard]] bool set_jobs(const std::vector<Job<Model>>& jobs) {
    const bool fits = jobs.size() == jobs_.size() && detail::plan_for<Model>(jobs, batch_) == plan_;
    if (fits) {
      check_cuda(cudaMemcpyAsync(jobs_.data(), jobs.data(), jobs_.span().size_bytes(),
                                 cudaMemcpyHostToDevice, cuda_stream()),
                 "copying the jobs");
    }
    return fits;
  }

  /// How many episodes are played at once.
  [[nodiscard]] std::size_t resident_episodes() const { return places_.count; }

  /// Does not wait. `results` are on the GPU.
  void launch(RandomStream stream, const ResultPointers& results) const {
    check_cuda(cudaMemsetAsync(next_.data(), 0, sizeof(std::uint32_t), cuda_stream()),
               "starting a batch");
    const detail::PomcpCall call{batch_, stream, plan_.layout, root_logs_.data(), results};
    const std::size_t warps = detail::divide_up<std::size_t>(places_.count, places_.per_warp);
    const Job<Model>* jobs = jobs_.data();
    detail::KernelLaunch{
        kernel_, detail::divide_up<std::size_t>(warps, block_size() / detail::warp_threads),
        block_size()}  // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion)
        .queue(cuda_stream(), {&jobs, &call, &places_});
  }

  /// Waits for the results, and copies them to the host.
  [[nodiscard]] Results run(RandomStream stream) const {
    const auto arrays =
        detail::allocate_results<DeviceArray>(jobs_.size(), batch_, plan_.layout.actions);
    launch(stream, detail::pointers_to(arrays));
    wait();
    return detail::convert_results<Results>(arrays,
                                            [](const auto& array) { return array.to_host(); });
  }

 private:
  static constexpr int usual_block_size = 64;

  /// More than this many threads on a multiprocessor push one another's trees out of the cache.
  static constexpr std::size_t most_threads = 384;

  /// Searches that share a warp wait for one another, so a small batch is spread over many warps.
  [[nodiscard]] detail::Workspaces place_workspaces(std::size_t memory_limit) const {
    const std::size_t episodes = jobs_.size() * batch_.episodes;
    const std::size_t threads =
        std::min(static_cast<std::size_t>(resident_blocks(kernel_, block_size())) * block_size(),
                 most_threads * device_attribute(cudaDevAttrMultiProcessorCount));
    const std::size_t count = detail::workspaces_that_fit(
        std::min(episodes, threads), plan_.layout.words * sizeof(std::uint32_t), memory_limit);
    const std::size_t warps = threads / detail::warp_threads;
    return {.words = nullptr,
            .next = next_.data(),
            .episodes = static_cast<std::uint32_t>(episodes),
            .count = static_cast<std::uint32_t>(count),
            .per_warp = static_cast<std::uint32_t>(detail::divide_up<std::size_t>(count, warps))};
  }

  detail::Plan plan_;
  Batch batch_;
  const void* kernel_;
  DeviceArray<Job<Model>> jobs_;
  DeviceArray<float> root_logs_;
  DeviceArray<std::uint32_t> next_;
  detail::Workspaces places_;
  DeviceArray<std::uint32_t> workspaces_;
};

}  // namespace twinbench::pomdp
