// Rollouts on the GPU, with the bits of <twinbench/pomdp/rollout.hpp>. For plain C++ sources.
#pragma once

#include <twinbench/pomdp/detail/device_launch.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>

#include <span>

namespace twinbench::pomdp {

/// Holds the scratch memory of a number of episodes. Whatever a model or a policy points to must be
/// on the GPU. The model is a parameter of the kernel, so it can be at most about 4,000 bytes.
template <class Model>
class DeviceRollout : public DeviceWork {
 public:
  /// Throws `std::invalid_argument` for a block size that cannot work.
  explicit DeviceRollout(const Episodes& episodes, const CudaOptions& options = {})
      : DeviceWork(detail::with_whole_warps(options), usual_block_size),
        kernels_(detail::cuda_kernels<detail::Kernels, Model>()),
        episodes_(episodes),
        blind_blocks_(blocks_for(kernels_.roll_out_blind)),
        graph_blocks_(blocks_for(kernels_.roll_out_graph)),
        sum_(kernels_.add_totals, episodes.count) {}

  /// Does not wait. `totals` and `returns`, which may be empty, are on the GPU.
  void launch(const Model& model, const Policy& policy, RandomStream stream, Totals* totals,
              std::span<float> returns = {}) const {
    detail::validate(detail::outline_of(model), policy, episodes_, returns.size());
    const bool blind = policy.graph == nullptr;
    detail::RolloutCall call{policy, episodes_, stream, returns.empty() ? nullptr : returns.data()};
    Totals* partial = sum_.partial();
    const detail::KernelLaunch launch{blind ? kernels_.roll_out_blind : kernels_.roll_out_graph,
                                      blind ? blind_blocks_ : graph_blocks_, block_size()};
    // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion)
    detail::queue_in_parts(launch, cuda_stream(), call, 1, {&model, &call, &partial});
    sum_.add_into(totals, cuda_stream());
  }

  /// Waits for the totals.
  Totals run(const Model& model, const Policy& policy, RandomStream stream,
             std::span<float> returns = {}) const {
    return detail::fetch_totals(
        *this, [&](Totals* totals) { launch(model, policy, stream, totals, returns); });
  }

 private:
  static constexpr int usual_block_size = 256;

  /// A few times as many as the GPU holds, so that it can even out episodes of unequal length.
  [[nodiscard]] std::size_t blocks_for(const void* kernel) const {
    constexpr std::size_t waves = 8;
    constexpr int long_horizon = 2048;  // at which one wave is enough for a launch
    const std::size_t resident = resident_blocks(kernel, block_size());
    return std::min(detail::divide_up<std::size_t>(episodes_.count, block_size()),
                    episodes_.horizon < long_horizon ? waves * resident : resident);
  }

  detail::Kernels::Cuda kernels_;
  Episodes episodes_;
  std::size_t blind_blocks_;
  std::size_t graph_blocks_;
  detail::DeviceSum sum_;
};

}  // namespace twinbench::pomdp
