// Batches of POMCP episodes on the GPU, with the bits of <twinbench/pomdp/pomcp.hpp>. For plain C++
// sources.
#pragma once

#include <twinbench/pomdp/batch.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>
#include <twinbench/pomdp/detail/pomcp_launches.hpp>

#include <vector>

namespace twinbench::pomdp {

/// Holds a workspace for each episode that the GPU plays at once: as many as it has threads and
/// memory for. When an episode ends the next takes its place, so a larger batch runs in waves.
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
        jobs_(std::span<const Job<Model>>(jobs)),
        launches_(plan_, batch, detail::cuda_kernels<detail::Kernels, Model>(), block_size(),
                  memory_limit) {}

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
  [[nodiscard]] std::size_t resident_episodes() const { return launches_.resident_episodes(); }

  /// Sets how long a kernel may go on before it winds up, and another follows. It changes no bits.
  void set_launch_seconds(double seconds) { launches_.set_seconds(seconds); }

  /// Plays the batch in short launches, and waits for each. `results` are on the GPU. Gives the
  /// number of episodes that lost their belief.
  std::uint32_t launch(RandomStream stream, const ResultPointers& results) const {
    return launches_.run(jobs_.data(), stream, results, cuda_stream());
  }

  /// Waits for the results, and copies them to the host.
  [[nodiscard]] Results run(RandomStream stream) const {
    const auto arrays = detail::allocate_results<DeviceArray>(jobs_.size(), batch_, plan_.actions);
    launch(stream, detail::pointers_to(arrays));
    wait();
    return detail::convert_results<Results>(arrays,
                                            [](const auto& array) { return array.to_host(); });
  }

 private:
  static constexpr int usual_block_size = 128;

  detail::Plan plan_;
  Batch batch_;
  DeviceArray<Job<Model>> jobs_;
  detail::PomcpLaunches launches_;
};

}  // namespace twinbench::pomdp
