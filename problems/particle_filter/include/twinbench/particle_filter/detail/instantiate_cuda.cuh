// A model's GPU kernels. Only twinbench_add_model's sources include this. Those here are for a
// model with one plain variable, and device_particles.cuh has those for any other. Each stays
// resident for a whole run of observations, so the host takes no part between them. So does that of
// device_spread.cuh, which serves where the particles are too few to fill the GPU.
//
//   a filter  | summary | sums of tiles and groups | cumulative weights | states | log-weights |
//   an array  | tile 0 | tile 1 | ... |  256 particles in a tile, and 256 tiles in a group
//   a tile    | lane 0 | lane 1 | ... | lane 31 | lane 0 | ... | lane 31 |  4 particles in each
//
// The states and cumulative weights exist twice, so that a step reads one copy and writes the
// other. A thread holds eight particles. It searches for their ancestors, and moves and weighs
// them. A warp does that for a tile, and sums the tile's weights. After a barrier, a warp sums a
// group. In `filter_within_block`, a block keeps one filter in shared memory, and the barrier is
// its own. In `filter_across_grid`, all warps share the tiles of all filters, and the barrier is
// the grid's.
#pragma once

#include <twinbench/common/detail/compile_model.hpp>
#include <twinbench/particle_filter/detail/device_spread.cuh>
#include <twinbench/particle_filter/detail/engine.hpp>

#include <cooperative_groups.h>

namespace twinbench::particle_filter::detail {

/// This bound leaves a thread 64 registers in float and 128 in double.
template <class Real>
inline constexpr int largest_block = is_single<Real> ? 1024 : 512;

template <class Model, class Real = typename Model::Real>
__global__ void __launch_bounds__(largest_block<Real>)
    filter_across_grid(const __grid_constant__ Launch<Real> job) {
  constexpr unsigned variables = variables_of<Model>;
  const Layout& layout = job.layout;
  const std::uint32_t warp = threadIdx.x / warp_size;
  const std::uint32_t warps = gridDim.x * (blockDim.x / warp_size);
  const std::uint32_t worker = warp * gridDim.x + blockIdx.x;  // so that a few are spread out
  const auto each_group = [&](const auto& work) {
    for (std::uint32_t item = worker; item < job.filters * layout.groups; item += warps) {
      const std::uint32_t filter = item / layout.groups;
      work(cloud_at<Real>(layout, job.clouds, filter), filter, item % layout.groups);
    }
    cooperative_groups::this_grid().sync();
  };
  for (std::uint32_t time = job.begin; time < job.end; ++time) {
    // A warp takes a run of tiles, so that each one's ancestors follow the last one's.
    const std::uint32_t each = job.filters * layout.tiles / warps;
    const std::uint32_t longer = job.filters * layout.tiles % warps;
    const std::uint32_t first = worker * each + min(worker, longer);
    std::uint32_t filter = first / layout.tiles;
    std::uint32_t tile = first % layout.tiles;
    std::uint32_t hint = no_hint;
    for (std::uint32_t left = each + (worker < longer ? 1 : 0); left > 0; --left) {
      advance_tile<Model, true>(job, cloud_at<Real>(layout, job.clouds, filter), filter, time, tile,
                                hint);
      if (++tile == layout.tiles) {
        ++filter;
        tile = hint = 0;
      }
    }
    cooperative_groups::this_grid().sync();
    each_group([&](const Cloud<Real>& cloud, std::uint32_t owner, std::uint32_t group) {
      sum_group<variables>(job, cloud, owner, time, group);
    });
    if (layout.groups > 1) {
      each_group([&](const Cloud<Real>& cloud, std::uint32_t owner, std::uint32_t group) {
        join_group<variables>(job, cloud, owner, time, group + 1);
      });
    }
  }
}

__device__ __forceinline__ void copy_together(const void* source, void* target, std::size_t bytes) {
#pragma unroll 1
  for (unsigned index = threadIdx.x; index < bytes / sizeof(uint4); index += blockDim.x) {
    static_cast<uint4*>(target)[index] = static_cast<const uint4*>(source)[index];
  }
  __syncthreads();
}

template <class Model, class Real = typename Model::Real>
__global__ void __launch_bounds__(largest_block<Real>)
    filter_within_block(const __grid_constant__ Launch<Real> job) {
  extern __shared__ uint4 shared[];
  const Cloud<Real> stored = cloud_at<Real>(job.layout, job.clouds, blockIdx.x);
  const Cloud<Real> cloud{job.layout, reinterpret_cast<std::byte*>(shared), stored.log_weights};
  if (job.earlier + job.begin > 0) {
    copy_together(stored.memory, shared, job.layout.log_weights);
  }
  for (std::uint32_t time = job.begin; time < job.end; ++time) {
    for (std::uint32_t tile = threadIdx.x / warp_size; tile < job.layout.tiles;
         tile += blockDim.x / warp_size) {
      std::uint32_t hint = 0;
      advance_tile<Model, false>(job, cloud, blockIdx.x, time, tile, hint);
    }
    __syncthreads();
    if (threadIdx.x < warp_size) {
      sum_group<variables_of<Model>>(job, cloud, blockIdx.x, time, 0);
    }
    __syncthreads();
  }
  copy_together(shared, stored.memory, job.layout.log_weights);
}

template <class Model>
static typename KernelsOf<Model>::Cuda make_kernels() {
  typename KernelsOf<Model>::Cuda kernels{};
  if constexpr (variables_of<Model> == 1 && observations_of<Model> == 1 && !Timed<Model> &&
                !HasCounters<Model>) {
    kernels.across_grid = reinterpret_cast<const void*>(filter_across_grid<Model>);
    kernels.within_block = reinterpret_cast<const void*>(filter_within_block<Model>);
    kernels.spread_out = reinterpret_cast<const void*>(filter_spread_out<Model>);
  } else {
    kernels.by_particle = reinterpret_cast<const void*>(step_by_particle<Model>);
    kernels.sum_groups = reinterpret_cast<const void*>(sum_groups<Model>);
  }
  if constexpr (ObservesAnywhere<Model>) {
    kernels.observe = reinterpret_cast<const void*>(observe_particles<Model>);
  }
  kernels.make_engine = device_engine<typename Model::Real>;
  return kernels;
}

}  // namespace twinbench::particle_filter::detail
