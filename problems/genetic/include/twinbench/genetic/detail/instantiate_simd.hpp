// An objective's kernels for one instruction set. Only twinbench_add_model's sources include this.
#pragma once

#include <twinbench/genetic/detail/plain_group.hpp>
#include <twinbench/genetic/detail/vector_trials.hpp>
#include <twinbench/genetic/objective.hpp>

namespace twinbench::genetic::detail {
namespace {

/// Transposes a square, by swapping the corners of ever smaller squares within it.
template <std::size_t half, class Lanes, std::size_t... lane>
TWINBENCH_INLINE void transpose(Lanes* rows, std::index_sequence<lane...> lanes) {
  constexpr std::size_t size = sizeof...(lane);
  TWINBENCH_UNROLL
  for (std::size_t row = 0; row < size; ++row) {
    if ((row & half) == 0) {
      const Lanes top = rows[row];
      const Lanes bottom = rows[row + half];
      rows[row] =
          __builtin_shufflevector(top, bottom, ((lane & half) ? size + lane - half : lane)...);
      rows[row + half] =
          __builtin_shufflevector(top, bottom, ((lane & half) ? size + lane : lane + half)...);
    }
  }
  if constexpr (half > 1) {
    transpose<half / 2>(rows, lanes);
  }
}

/// Gives each of `count` consecutive genomes a lane. Spare lanes repeat the last one, so that an
/// objective sees only real genomes.
template <class Real>
[[gnu::noinline]] void deal_to_lanes(const Real* genomes, std::uint32_t count,
                                     std::uint32_t dimensions, Vector<Real>* genes) {
  constexpr std::uint32_t lanes = lanes_of<Real>;
  for (std::uint32_t gene = 0; gene < dimensions; gene += lanes) {
    Vector<Real> square[lanes];
    const Real* row = genomes + gene;
    TWINBENCH_UNROLL
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      square[lane] = simd::load<Vector<Real>>(row);
      row += lane + 1 < count ? dimensions : 0;
    }
    transpose<lanes / 2>(square, std::make_index_sequence<lanes>());
    TWINBENCH_UNROLL
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      genes[gene + lane] = square[lane];
    }
  }
}

template <class Objective, class Real>
TWINBENCH_INLINE void evaluate_genomes(const Objective& objective, const Real* genomes,
                                       std::uint32_t count, std::uint32_t dimensions,
                                       Key<Real>* keys, Real* scratch) {
  using Lanes = simd::ModelLanes<Real, WrittenOver<Objective, Vector<Real>>>;
  if constexpr (!std::is_arithmetic_v<Lanes>) {
    auto* genes = reinterpret_cast<Vector<Real>*>(scratch);
    for (std::uint32_t index = 0; index < count; index += lanes_of<Real>) {
      deal_to_lanes(genomes + std::size_t{index} * dimensions, count - index, dimensions, genes);
      const Vector<Real> fitness =
          fitness_at(objective, std::span<const Vector<Real>>(genes, dimensions));
      simd::store(keys + index, key_of(fitness));
    }
  } else {
    for (std::size_t index = 0; index < count; ++index) {
      keys[index] =
          key_of(evaluate_plainly<Objective>(&objective, genomes + index * dimensions, dimensions));
    }
  }
}

/// The keys from `end` to the end of its tile are `nan_key`.
template <class Real>
[[gnu::noinline]] Summary<Real> summarise_group(const Key<Real>* keys, std::uint32_t begin,
                                                std::uint32_t end) {
  double sums[tile_size] = {};
  Key<Real> best = nan_key<Real>;
  Key<Real> count = 0;
  for (std::size_t first = begin; first < end; first += tile_size) {
#pragma omp simd reduction(max : best) reduction(+ : count)
    for (std::size_t index = 0; index < tile_size; ++index) {
      const Key<Real> key = keys[first + index];
      const Key<Real> counted = key != nan_key<Real> ? -1 : 0;
      sums[index] += __builtin_bit_cast(Real, reflect_negatives<Real>(key & counted));
      count -= counted;
      best = maximum(best, key);
    }
  }
  std::uint32_t place = begin;
  while (!any(simd::load<Key<Vector<Real>>>(keys + place) == best)) {
    place += lanes_of<Real>;
  }
  while (keys[place] != best) {
    ++place;
  }
  return {sum_by_halving(sums), {best, place}, static_cast<std::uint32_t>(count)};
}

template <class Objective, bool differential, class Real>
Summary<Real> make_group_by(const void* objective, const Plan<Real>& plan,
                            const Generation<Real>& generation, std::uint32_t group,
                            Real* scratch) {
  const std::uint32_t begin = group * group_size;
  const std::uint32_t end = minimum(begin + group_size, plan.population);
  const std::size_t dimensions = plan.dimensions;
  // A population this large will have left the core's cache before it is read again.
  constexpr std::size_t uncached_bytes = std::size_t{4} << 20;
  const bool streaming = plan.population * dimensions * sizeof(Real) >= uncached_bytes;
  Real* genomes = scratch;
  Real* spare = scratch + scratch_size(plan.dimensions) / 2;
  Draws draws;
  Trials trials{};
  if (generation.number > 0 && !differential) {
    draw_group(plan, generation, begin, end - begin, draws);
  }
  for (std::uint32_t first = begin; first < end; first += simd::width) {
    const std::uint32_t count = minimum<std::uint32_t>(simd::width, end - first);
    if (generation.number == 0) {
      start_genomes(plan, generation, first, count, genomes);
      simd::store(trials.controls, simd::Words{} + first_controls);
    } else if (differential) {
      make_trials(plan, generation, first, count, trials, genomes,
                  reinterpret_cast<std::byte*>(spare));
    } else {
      (plan.uniform ? breed_genomes<true, Real>
                    : breed_genomes<false, Real>)(plan, generation, draws, first, count, genomes,
                                                  reinterpret_cast<std::byte*>(spare));
    }
    Real* target = generation.genes + first * dimensions;
    if (!differential) {
      store_genes(genomes, count * dimensions, streaming, target);
    }
    evaluate_genomes(*static_cast<const Objective*>(objective), genomes, count, plan.dimensions,
                     generation.keys + first, spare);
    if (differential) {
      keep_winners(plan, generation, first, count, trials, genomes, spare);
      store_genes(spare, count * dimensions, streaming, target);
    }
  }
  if (streaming) {
    simd::finish_streaming();
  }
  for (std::uint32_t place = end; place % tile_size != 0; ++place) {
    generation.keys[place] = nan_key<Real>;
  }
  return summarise_group<Real>(generation.keys, begin, end);
}

template <class Objective, class Real>
Summary<Real> make_group_in_lanes(const void* objective, const Plan<Real>& plan,
                                  const Generation<Real>& generation, std::uint32_t group,
                                  Real* scratch) {
  return (plan.is_differential
              ? make_group_by<Objective, true, Real>
              : make_group_by<Objective, false, Real>)(objective, plan, generation, group, scratch);
}

template <class Objective>
typename KernelsOf<Objective>::Cpu make_kernels() {
  return {make_group_plainly<Objective>, make_group_in_lanes<Objective>,
          evaluate_plainly<Objective>};
}

}  // namespace
}  // namespace twinbench::genetic::detail
