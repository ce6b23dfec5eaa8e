// Where runs are small and few, most of the GPU would idle. So the blocks that have no run draw
// every child's random words an epoch of generations ahead. Epoch 0 is generation 0.
#pragma once

#include <twinbench/genetic/detail/device_breeding.cuh>
#include <twinbench/genetic/detail/launch.hpp>

namespace twinbench::genetic::detail {

template <class Real>
__device__ __forceinline__ ChildDraws<Real> draw_for_child(const Plan<Real>& plan,
                                                           const Generation<Real>& generation,
                                                           std::uint32_t place) {
  const Contestants contestants = draw_contestants(plan, generation, place, 0);
  const auto drawn = [&](std::uint32_t draw) {
    return draw < plan.tournament ? contestants.places[draw] : contestants.places[0];
  };
  const auto pair = [&](std::uint32_t draw) { return drawn(draw) | drawn(draw + 1) << 16; };
  const Choices choices = choices_of(plan, words_of(generation, place, choice_layer));
  const std::uint32_t mask = crossover_mask(plan, generation, place, choices.cut, 0);
  return {{pair(0), pair(2), pair(4), pair(6)},
          {choices.copied ? 0 : mask,
           choices.mutated ? choices.mutated_gene : ChildDraws<Real>::unmutated},
          choices.mutated
              ? normal_of<Real>(choices.normal_word) * plan.scale_factors[choices.mutated_gene]
              : 0,
          plan.lower[choices.mutated_gene],
          plan.upper[choices.mutated_gene]};
}

/// Loads member by member, since a register that is being loaded with padding could not be used
/// meanwhile.
template <class Real>
__device__ __forceinline__ ChildDraws<Real> load_draws(const ChildDraws<Real>* draws) {
  return {__ldcg(&draws->places), __ldcg(&draws->mask_and_gene), __ldcg(&draws->normal),
          __ldcg(&draws->lower), __ldcg(&draws->upper)};
}

template <class Real>
__device__ __forceinline__ ChildDraws<Real>* draws_of(const Launch<Real>& job, std::uint32_t epoch,
                                                      std::uint32_t run) {
  return job.drawn_ahead +
         (epoch % 2 * job.plan.runs + run) * (job.epoch_size + 1) * job.plan.population;
}

/// Draws an epoch's random words. The blocks that have no run share this work.
template <class Real>
__device__ __forceinline__ void draw_epoch(const Launch<Real>& job, std::uint32_t epoch) {
  const Plan<Real>& plan = job.plan;
  const std::uint32_t done = (epoch - 1) * job.epoch_size;
  const std::uint32_t count = minimum(job.epoch_size, plan.generations - done) * plan.population;
#pragma unroll 1
  for (std::uint32_t item = (blockIdx.x - plan.runs) * blockDim.x + threadIdx.x;
       item < plan.runs * count; item += (gridDim.x - plan.runs) * blockDim.x) {
    const std::uint32_t run = item / count;
    const std::uint32_t index = item % count;
    const ChildDraws<Real> draws = draw_for_child(
        plan, generation_of(plan, job.arrays, job.stream, run, done + 1 + index / plan.population),
        index % plan.population);
    ChildDraws<Real>* target = draws_of(job, epoch, run) + index;
    __stcg(&target->places, draws.places);
    __stcg(&target->mask_and_gene, draws.mask_and_gene);
    __stcg(&target->normal, draws.normal);
    __stcg(&target->lower, draws.lower);
    __stcg(&target->upper, draws.upper);
  }
}

template <class Real>
__device__ __forceinline__ std::uint32_t winner_of(const ChildDraws<Real>& draws,
                                                   const Key<Real>* keys) {
  const std::uint32_t pairs[]{draws.places.x, draws.places.y, draws.places.z, draws.places.w};
  Rank<Real> rivals[Contestants::size];
  TWINBENCH_UNROLL
  for (std::uint32_t draw = 0; draw < Contestants::size; ++draw) {
    const std::uint32_t place = draw % 2 == 0 ? pairs[draw / 2] & 0xFFFF : pairs[draw / 2] >> 16;
    rivals[draw] = {keys[place], place};
  }
  return fittest_of(rivals).place;
}

/// Crosses `count` chunks, whose loads are in flight together, and moves on past them.
template <std::uint32_t count, class Real>
__device__ __forceinline__ void cross_chunks(const Chunk<Real>*& first, const Chunk<Real>*& second,
                                             Chunk<Real>*& child, std::uint32_t& mask) {
  Chunk<Real> chunks[count];
  TWINBENCH_UNROLL
  for (Chunk<Real>& chunk : chunks) {
    // Parents' chunks collide in the banks, and most of a child's come whole from one parent.
    constexpr std::uint32_t whole = (1U << Chunk<Real>::size) - 1;
    const std::uint32_t taken = mask & whole;
    chunk = *(taken == whole ? second : first);
    Chunk<Real> other{};
    if (taken != 0 && taken != whole) {
      other = *second;
    }
    chunk = mixed(chunk, other, taken == whole ? 0 : mask);
    ++first;
    ++second;
    mask >>= Chunk<Real>::size;
  }
  TWINBENCH_UNROLL
  for (const Chunk<Real>& chunk : chunks) {
    *child++ = chunk;
  }
}

/// It takes as few branches as it can, since each costs a lone warp as much as ten instructions.
template <class Real>
__device__ __forceinline__ void breed_from_draws(const Plan<Real>& plan,
                                                 const ChildDraws<Real>& draws,
                                                 const Chunk<Real>* first,
                                                 const Chunk<Real>* second, Chunk<Real>* child,
                                                 std::uint32_t chunks) {
  std::uint32_t mask = draws.mask_and_gene.x;
  const std::uint32_t gene = draws.mask_and_gene.y % segment_size;
  const Real inherited =
      reinterpret_cast<const Real*>((mask >> gene & 1) != 0 ? second : first)[gene];
  const Real mutant =
      clamped(multiply_add(draws.normal, plan.mutation_scale, inherited), draws.lower, draws.upper);
  Real* place = reinterpret_cast<Real*>(child) + gene;
  std::uint32_t left = chunks;
#pragma unroll 1
  for (; left >= 3; left -= 3) {
    cross_chunks<3>(first, second, child, mask);
  }
#pragma unroll 1
  for (; left > 0; --left) {
    cross_chunks<1>(first, second, child, mask);
  }
  if (draws.mask_and_gene.y != ChildDraws<Real>::unmutated) {
    *place = mutant;
  }
}

}  // namespace twinbench::genetic::detail
