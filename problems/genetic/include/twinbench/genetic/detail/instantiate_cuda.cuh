// An objective's GPU kernels. Only twinbench_add_model's sources include this.
#pragma once

#include <twinbench/common/detail/compile_model.hpp>
#include <twinbench/genetic/detail/block_kernel.cuh>
#include <twinbench/genetic/detail/engine.hpp>
#include <twinbench/genetic/detail/grid_kernel.cuh>

namespace twinbench::genetic::detail {

template <class Objective>
static typename KernelsOf<Objective>::Cuda make_kernels() {
  return {{reinterpret_cast<const void*>(evolve_within_block<Objective, false>),
           reinterpret_cast<const void*>(evolve_within_block<Objective, true>)},
          {reinterpret_cast<const void*>(evolve_across_grid<Objective, false>),
           reinterpret_cast<const void*>(evolve_across_grid<Objective, true>)},
          device_engine<typename Objective::Real>};
}

}  // namespace twinbench::genetic::detail
