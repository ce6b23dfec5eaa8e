// Rollouts of a policy on the CPU, with SIMD and threads. twinbench_add_model compiles the kernels
// of a model that is not built in.
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>
#include <twinbench/pomdp/episodes.hpp>
#include <twinbench/pomdp/policy.hpp>

#include <functional>
#include <span>

namespace twinbench::pomdp {
namespace detail {

/// The pairwise sum of `tile(index, thread)` over the tiles of `size` episodes, a power of two.
Totals sum_tiles(std::uint32_t episodes, std::uint32_t size, int threads,
                 const std::function<Totals(std::uint32_t, int)>& tile);

}  // namespace detail

/// `returns` is empty, or takes each episode's discounted return. Throws `std::invalid_argument`
/// for an argument out of range.
template <class Model>
Totals rollout(const Model& model, const Policy& policy, const Episodes& episodes,
               RandomStream stream, std::span<float> returns = {}, const CpuOptions& options = {}) {
  detail::validate(detail::outline_of(model), policy, episodes, returns.size());
  const detail::Kernels::Cpu kernels =
      detail::cpu_kernels<detail::Kernels, Model>(options.instruction_set);
  const detail::RolloutCall call{policy, episodes, stream,
                                 returns.empty() ? nullptr : returns.data()};
  return detail::sum_tiles(
      episodes.count, detail::tile_episodes, options.threads,
      [&](std::uint32_t tile, int) { return kernels.roll_out_tile(&model, call, tile); });
}

}  // namespace twinbench::pomdp
