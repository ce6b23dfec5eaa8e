// The GPU's kernels for an integrand, which twinbench_add_model builds.
#pragma once

#include <twinbench/common/cuda.hpp>
#include <twinbench/common/detail/compile_model.hpp>
#include <twinbench/cubature/detail/kernels.cuh>
#include <twinbench/cubature/detail/solver.hpp>

namespace twinbench::cubature::detail {

template <class Function>
__global__ void __launch_bounds__(kernel_threads)
    rule_kernel(const __grid_constant__ RuleLaunch launch,
                const __grid_constant__ Function function) {
  apply_rule(function, launch);
}

template <class Function>
__global__ void __launch_bounds__(kernel_threads)
    lattice_kernel(const __grid_constant__ LatticeLaunch launch,
                   const __grid_constant__ Function function) {
  sample_lattice(function, launch);
}

template <class Function>
__global__ void __launch_bounds__(kernel_threads)
    block_kernel(const __grid_constant__ Block block, const __grid_constant__ Function function) {
  evaluate_points(function, block);
}

template <class Function>
__global__ void __launch_bounds__(kernel_threads)
    member_rule_kernel(const __grid_constant__ MemberRuleLaunch launch) {
  apply_rule_to_members<Function>(launch);
}

template <class Function>
__global__ void __launch_bounds__(kernel_threads)
    rise_kernel(const __grid_constant__ RiseLaunch launch) {
  look_for_rises<Function>(launch);
}

template <class Integrand>
void launch_with(const void* integrand, const Launch& launch) {
  constexpr std::size_t largest = 2800;  // what 4 KB of kernel arguments leave
  static_assert(sizeof(Integrand) <= largest, "keep a large table on the device, and point to it");
  using Function = Adapted<Integrand>;
  const std::array kernels{reinterpret_cast<const void*>(rule_kernel<Function>),
                           reinterpret_cast<const void*>(lattice_kernel<Function>),
                           reinterpret_cast<const void*>(block_kernel<Function>),
                           reinterpret_cast<const void*>(member_rule_kernel<Function>),
                           reinterpret_cast<const void*>(rise_kernel<Function>)};
  twinbench::detail::KernelLaunch{kernels[static_cast<std::size_t>(launch.kernel)],
                                  static_cast<std::size_t>(launch.blocks), kernel_threads,
                                  launch.shared_bytes}
      .queue(launch.stream, {launch.arguments, integrand});
}

template <class Integrand>
static Kernels::Cuda make_kernels() {
  return {launch_with<Integrand>};
}

}  // namespace twinbench::cubature::detail
