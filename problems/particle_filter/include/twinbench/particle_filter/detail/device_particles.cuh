// The step of a model that has several variables or substeps. Its moves cost far more than
// resampling does, so they get a thread for each particle, and all the registers.
//
//   a launch  | one step of every filter |
//   a block   | one tile: 256 particles |
//
// A thread searches for its particle's ancestor, and moves and weighs it. What the substeps share
// is worked out by the first warp, a substep in each lane, and kept in shared memory. That warp
// then sums the tile, and if it is the last of its filter to do so, ends the filter's step.
#pragma once

#include <twinbench/particle_filter/detail/device_tile.cuh>

namespace twinbench::particle_filter::detail {

template <class Real>
__device__ __forceinline__ Step<Real> whole_step(const Launch<Real>& job, std::uint32_t filter,
                                                 std::uint32_t time) {
  return job.series.step(stream_of(job.stream, filter), time, job.earlier + time);
}

/// What resampling needs of the last step, wherever that is kept.
struct LastStep {
  const Summary& summary;
  const std::uint64_t* starts;
  const std::uint32_t* shifts;
};

/// How many of a tile's running sums are at most `threshold`. It waits for memory only twice.
__device__ __forceinline__ std::uint32_t search_tile(const std::uint32_t* sums,
                                                     std::uint32_t threshold) {
  constexpr unsigned ways = 16;
  std::uint32_t first = 0;
  TWINBENCH_UNROLL
  for (unsigned end = ways; end < tile_size; end += ways) {
    first += sums[end - 1] <= threshold ? ways : 0;
  }
  std::uint32_t place = first;
  TWINBENCH_UNROLL
  for (unsigned index = 0; index < ways; index += 4) {
    const auto quad = *reinterpret_cast<const Quad<std::uint32_t>*>(sums + first + index);
    TWINBENCH_UNROLL
    for (const std::uint32_t sum : quad.at) {
      place += sum <= threshold ? 1 : 0;
    }
  }
  return place;
}

/// Gives the particle's ancestor, as `find_particle` does, and the log-weight that it inherits.
template <class Real>
__device__ __forceinline__ std::uint32_t find_ancestor(const Cloud<Real>& cloud,
                                                       const LastStep& last, std::uint32_t step,
                                                       std::uint32_t particle, Real& log_weight) {
  if (last.summary.ancestry == Ancestry::resample) {
    const std::uint64_t point = last.summary.offset + particle * last.summary.spacing;
    const std::uint32_t tile = find_tile(last.starts, 0, cloud.layout.tiles - 1, point);
    return tile * tile_size +
           search_tile(cloud.cumulative(step - 1) + tile * tile_size,
                       within_tile(cloud.layout, point - last.starts[tile], last.shifts[tile]));
  }
  log_weight = last.summary.ancestry == Ancestry::keep
                   ? cloud.log_weights[particle] - static_cast<Real>(last.summary.log_shift)
                   : impossible<Real>;
  return particle;
}

/// Every thread of the block calls it, since they wait for one another.
template <class Model, class Real>
__device__ __forceinline__ void take_moves(const Model& model, StateOf<Model>& state,
                                           const Step<Real>& step, Random<Real>& random,
                                           bool is_active) {
  if constexpr (Timed<Model>) {
    using Shared = SharedOf<Model>;
    static_assert(sizeof(Shared) <= 1024, "what `share` returns must be at most 1,024 bytes");
    __shared__ alignas(16) std::byte room[warp_size * sizeof(Shared)];
    Shared* const shared = reinterpret_cast<Shared*>(room);
    // A small model's parameters stay in registers, and are not loaded again in each substep.
    const std::conditional_t<sizeof(Model) <= 256, Model, const Model&> mover = model;
    for (std::uint32_t done = 0; done < step.substeps; done += warp_size) {
      const std::uint32_t count = min(warp_size, step.substeps - done);
      __syncthreads();
      if (threadIdx.x < count) {
        new (shared + threadIdx.x) Shared(shared_at(model, step, done + threadIdx.x));
      }
      __syncthreads();
#pragma unroll 1
      for (std::uint32_t substep = 0; is_active && substep < count; ++substep) {
        mover.move(state, static_cast<const Shared&>(shared[substep]), random);
      }
    }
  } else if (is_active && moves_in<Model>(step) > 0) {
    model.move(state, static_cast<int>(step.number), random);
  }
}

template <class Model>
struct Weighed {
  StateOf<Model> state;
  typename Model::Real log_weight;
};

/// Stores the particle, and gives it too.
template <class Model, class Real>
__device__ __forceinline__ Weighed<Model> move_particle(const Launch<Real>& job, const Model& model,
                                                        const Cloud<Real>& cloud,
                                                        const LastStep& last, std::uint32_t filter,
                                                        const Step<Real>& step,
                                                        std::uint32_t particle, bool is_in_tile) {
  const bool is_active = is_in_tile && particle < job.layout.particles;
  StateOf<Model> state{};
  Real log_weight = 0;
  std::uint32_t ancestor = particle;
  if (is_active && step.number > 0) {
    ancestor = find_ancestor(cloud, last, step.number, particle, log_weight);
    TWINBENCH_UNROLL
    for (unsigned variable = 0; variable < variables_of<Model>; ++variable) {
      state[variable] = cloud.states(step.number - 1, variable)[ancestor];
    }
  }
  const auto history = [&] {
    return history_at(job.history, job.layout, job.selection,
                      std::size_t{filter} * job.count + (step.number - job.earlier));
  };
  if (is_active && job.history.ancestors != nullptr) {
    history().ancestors[particle] = ancestor;
  }
  Random<Real> random(step.stream, step.number, particle);
  if (is_active) {
    begin_step(model, state, step, random);
  }
  take_moves(model, state, step, random, is_active);
  log_weight = is_active ? log_weight + end_step(model, state, step, random) : impossible<Real>;
  if (!is_in_tile) {
    return {};
  }
  cloud.log_weights[particle] = log_weight;
  TWINBENCH_UNROLL
  for (unsigned variable = 0; variable < variables_of<Model>; ++variable) {
    cloud.states(step.number, variable)[particle] = state[variable];
  }
#pragma unroll 1
  for (std::size_t chosen = 0; job.history.states != nullptr && chosen < job.selection.count;
       ++chosen) {
    history().states[chosen * job.layout.padded + particle] =
        cloud.states(step.number, job.selection.variables[chosen])[particle];
  }
  return {state, log_weight};
}

/// For one warp. It is out of line, so that its arrays do not crowd the model's registers.
template <unsigned variables, class Real>
__device__ __noinline__ void finish_tile(const Launch<Real>& job, std::uint32_t filter,
                                         std::uint32_t tile) {
  const Cloud<Real> cloud = cloud_at<Real>(job.layout, job.clouds, filter);
  const std::uint32_t step = job.earlier + job.begin;
  const auto slot_of = [&](const Real* all, unsigned slot) {
    return reinterpret_cast<const Quad<Real>*>(all + tile * tile_size + place_of(slot / 4 * 4))
        ->at[slot % 4];
  };
  Real log_weights[slots];
  TWINBENCH_UNROLL
  for (unsigned slot = 0; slot < slots; ++slot) {
    log_weights[slot] = slot_of(cloud.log_weights, slot);
  }
  weigh<variables>(
      cloud, step, tile,
      [&](unsigned variable, unsigned slot) { return slot_of(cloud.states(step, variable), slot); },
      log_weights);
  if (job.layout.groups > 1) {
    return;
  }
  unsigned earlier = 0;
  if (lane() == warp_size - 1) {  // which wrote the tile's sums
    __threadfence();
    earlier = atomicInc(cloud.finished_tiles(), job.layout.tiles - 1);
  }
  if (from_last_lane(earlier) == job.layout.tiles - 1) {
    __threadfence();
    sum_group<variables>(job, cloud, filter, job.begin, 0);
  }
}

/// So many blocks on a multiprocessor leave a thread 64 registers for a small state, and else 128.
template <class Model>
inline constexpr int resident_tiles =
    sizeof(StateOf<Model>) <= 48 && is_single<typename Model::Real> ? 4 : 2;

template <class Model, class Real = typename Model::Real>
__global__ void __launch_bounds__(tile_size, resident_tiles<Model>)
    step_by_particle(const __grid_constant__ Launch<Real> job) {
  const std::uint32_t filter = blockIdx.x / job.layout.tiles;
  const std::uint32_t tile = blockIdx.x % job.layout.tiles;
#pragma unroll 1
  for (std::uint32_t done = 0; done < tile_size; done += blockDim.x) {
    const Cloud<Real> cloud = cloud_at<Real>(job.layout, job.clouds, filter);
    move_particle(job, static_cast<const Model*>(job.models)[filter], cloud,
                  {cloud.summary(), cloud.starts(), cloud.shifts()}, filter,
                  whole_step(job, filter, job.begin), tile * tile_size + done + threadIdx.x,
                  done + threadIdx.x < tile_size);
  }
  __syncthreads();
  if (threadIdx.x < warp_size) {
    finish_tile<variables_of<Model>>(job, filter, tile);
  }
}

/// A block is one warp, and takes one group in one of the two passes.
template <class Model, class Real = typename Model::Real>
__global__ void sum_groups(const __grid_constant__ Launch<Real> job, bool is_second_pass) {
  const std::uint32_t filter = blockIdx.x / job.layout.groups;
  const std::uint32_t group = blockIdx.x % job.layout.groups;
  const Cloud<Real> cloud = cloud_at<Real>(job.layout, job.clouds, filter);
  if (is_second_pass) {
    join_group<variables_of<Model>>(job, cloud, filter, job.begin, group + 1);
  } else {
    sum_group<variables_of<Model>>(job, cloud, filter, job.begin, group);
  }
}

/// Draws observations of the particles that `job` has left. A block is a tile.
template <class Model, class Real = typename Model::Real>
__global__ void __launch_bounds__(tile_size)
    observe_particles(const __grid_constant__ Launch<Real> job, Real* target) {
  const std::uint32_t filter = blockIdx.x / job.layout.tiles;
  const std::uint32_t particle = blockIdx.x % job.layout.tiles * tile_size + threadIdx.x;
  if (particle < job.layout.particles) {
    observe_particle(static_cast<const Model*>(job.models)[filter],
                     cloud_at<Real>(job.layout, job.clouds, filter),
                     whole_step(job, filter, job.end - 1), particle,
                     target + std::size_t{filter} * job.layout.particles * observations_of<Model>);
  }
}

}  // namespace twinbench::particle_filter::detail
