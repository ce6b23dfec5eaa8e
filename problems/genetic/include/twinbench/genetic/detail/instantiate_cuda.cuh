// An objective's GPU kernels. Only twinbench_add_model's sources include this.
#pragma once

#include <twinbench/genetic/detail/block_kernel.cuh>
#include <twinbench/genetic/detail/grid_kernel.cuh>

#define TWINBENCH_INSTANTIATE(...)                                                                \
  template <>                                                                                     \
  twinbench::genetic::detail::DeviceCode twinbench::genetic::detail::device_code<__VA_ARGS__>() { \
    return {reinterpret_cast<const void*>(evolve_within_block<__VA_ARGS__>),                      \
            reinterpret_cast<const void*>(evolve_across_grid<__VA_ARGS__>)};                      \
  }
