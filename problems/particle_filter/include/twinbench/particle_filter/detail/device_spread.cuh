// The kernel for a few small filters of a model with one plain variable. They cannot fill a GPU, so
// a step takes as long as its chain of dependent instructions, and this keeps that chain short.
//
//   a filter's blocks  | tile 0 | tile 1 | ... | the reporter |  a thread for each particle
//
// The grid meets once in a step. Every block then sums all the tiles for itself, with a thread for
// each, and goes on. Meanwhile the reporter stores the summary and the outputs. So the tiles' sums
// exist twice, and steps use the two sets by turns.
#pragma once

#include <twinbench/particle_filter/detail/device_particles.cuh>

#include <cooperative_groups.h>

namespace twinbench::particle_filter::detail {

static_assert(group_size == tile_size, "a block has a thread for each tile of a group");

inline constexpr unsigned tile_warps = tile_size / warp_size;

/// A barrier must lie between two calls, as it must for `block_running_sum`.
template <class Real>
__device__ __forceinline__ Real block_maximum(Real value) {
  __shared__ alignas(16) Real of_warps[tile_warps];
  value = warp_maximum(value);
  if (lane() == 0) {
    of_warps[threadIdx.x / warp_size] = value;
  }
  __syncthreads();
  TWINBENCH_UNROLL
  for (const Real other : of_warps) {
    value = ::fmax(value, other);
  }
  return value;
}

template <class Integer>
struct RunningSum {
  Integer own;  ///< over this thread and those before it
  Integer total;
};

template <class Integer>
__device__ __forceinline__ RunningSum<Integer> block_running_sum(Integer value) {
  __shared__ alignas(16) Integer of_warps[tile_warps];
  RunningSum<Integer> sum{warp_running_sum(value), 0};
  if (lane() == warp_size - 1) {
    of_warps[threadIdx.x / warp_size] = sum.own;
  }
  __syncthreads();
  TWINBENCH_UNROLL
  for (unsigned warp = 0; warp < tile_warps; ++warp) {
    sum.own += warp == threadIdx.x / warp_size ? sum.total : 0;
    sum.total += of_warps[warp];
  }
  return sum;
}

/// `weigh`, with a thread for each particle.
template <class Real>
__device__ __forceinline__ void weigh_in_block(const Cloud<Real>& cloud, std::uint32_t step,
                                               std::uint32_t tile, Real value, Real log_weight) {
  __shared__ alignas(16) Real factors[2][tile_size];  // of the weights, in the two moments
  const Real exponent = tile_exponent(block_maximum(::fmax(impossible<Real>, log_weight)));
  const Real weight = quantise(log_weight, exponent);
  factors[0][threadIdx.x] = if_weighed(weight, value);
  factors[1][threadIdx.x] = weight;
  const auto sum = block_running_sum(static_cast<std::uint32_t>(weight));
  cloud.cumulative(step)[tile * tile_size + threadIdx.x] = sum.own;
  if (const unsigned moment = threadIdx.x / warp_size; moment < 2) {
    Real weights[slots];
    Real values[slots];
    TWINBENCH_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      weights[slot] = factors[1][place_of(slot)];
      values[slot] = factors[moment][place_of(slot)];
    }
    const Real found = moment_of(weights, values);
    if (lane() == 0) {
      cloud.moments(moment)[tile] = found;
    }
  } else if (threadIdx.x == tile_size - 1) {
    cloud.exponents()[tile] = exponent;
    cloud.totals()[tile] = sum.total;
  }
}

/// A block's own copy of what a step leaves for the next.
struct BlockSums {
  Summary summary;  ///< of which only what resampling reads is set
  std::uint64_t starts[group_size];
  std::uint32_t shifts[group_size];
  double squares[group_size];
};

/// `sum_group`, with a thread for each tile.
template <class Real>
__device__ __forceinline__ void sum_in_block(const Cloud<Real>& cloud, const Step<Real>& step,
                                             BlockSums& sums) {
  const Layout& layout = cloud.layout;
  const std::uint32_t tile = min(threadIdx.x, layout.tiles - 1);
  const Real exponent = cloud.exponents()[tile];
  const std::uint32_t total = cloud.totals()[tile];
  const Real squares = cloud.moments(1)[tile];
  const Real top_exponent = block_maximum(exponent);
  const std::uint32_t shift = tile_shift(exponent, top_exponent);
  const std::uint64_t weight = tile == threadIdx.x ? tile_weight(layout, total, shift) : 0;
  sums.squares[threadIdx.x] = scaled_moment(true, squares, shift);
  const auto end = block_running_sum(weight);
  sums.starts[threadIdx.x] = end.own - weight;
  sums.shifts[threadIdx.x] = shift;
  if (threadIdx.x < warp_size) {
    double effective = 0;
    if (layout.ess_threshold < 1) {  // in the order of `total_group`
      const std::uint32_t run = divide_up(layout.tiles, warp_size);
      double own = 0;
      for (unsigned index = lane() * run; index < min(lane() * run + run, layout.tiles); ++index) {
        own += sums.squares[index];
      }
      effective = effective_size(layout, end.total, warp_sum(own));
    }
    const Summary found = summarise(layout, step, 0, end.total, top_exponent, effective);
    if (lane() == 0) {
      sums.summary.spacing = found.spacing;
      sums.summary.offset = found.offset;
      sums.summary.log_shift = found.log_shift;
      sums.summary.ancestry = found.ancestry;
    }
  }
  __syncthreads();
}

template <class Model, class Real = typename Model::Real>
__global__ void __launch_bounds__(tile_size, resident_tiles<Model>)
    filter_spread_out(const __grid_constant__ Launch<Real> job) {
  const Layout& layout = job.layout;
  const std::uint32_t filter = blockIdx.x / (layout.tiles + 1);
  const std::uint32_t tile = blockIdx.x % (layout.tiles + 1);
  Cloud<Real> cloud = cloud_at<Real>(layout, job.clouds, filter);
  if (tile == layout.tiles) {
    for (std::uint32_t time = job.begin; time < job.end; ++time) {
      cloud.tile_sums = time % 2 * layout.second_tile_sums;
      cooperative_groups::this_grid().sync();
      if (threadIdx.x < warp_size) {
        sum_group<1>(job, cloud, filter, time, 0);
      }
    }
    return;
  }
  __shared__ BlockSums sums;
  const Model model = static_cast<const Model*>(job.models)[filter];
  if (threadIdx.x == 0) {
    sums.summary = cloud.summary();
  }
  sums.starts[threadIdx.x] = cloud.starts()[min(threadIdx.x, layout.tiles - 1)];
  sums.shifts[threadIdx.x] = cloud.shifts()[min(threadIdx.x, layout.tiles - 1)];
  __syncthreads();
  for (std::uint32_t time = job.begin; time < job.end; ++time) {
    const Step<Real> step = step_of(job, filter, time);
    const auto moved = move_particle(job, model, cloud, {sums.summary, sums.starts, sums.shifts},
                                     filter, step, tile * tile_size + threadIdx.x, true);
    cloud.tile_sums = time % 2 * layout.second_tile_sums;
    weigh_in_block(cloud, step.number, tile, moved.state[0], moved.log_weight);
    cooperative_groups::this_grid().sync();
    sum_in_block(cloud, step, sums);
  }
}

}  // namespace twinbench::particle_filter::detail
