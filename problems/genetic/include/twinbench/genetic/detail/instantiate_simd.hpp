// An objective's kernels for one instruction set. Only twinbench_add_model's sources include this.
#pragma once

#include <twinbench/genetic/detail/plain_batch.hpp>
#include <twinbench/genetic/detail/vector_breeding.hpp>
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
      rows[row] = __builtin_shufflevector(top, bottom, ((lane & half) ? size + lane - half : lane)...);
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
#if defined(__x86_64__) && !defined(__FMA__)
  constexpr bool vectors_pay = false;  // each lane of a multiply-add would be a library call
#else
  constexpr bool vectors_pay = true;
#endif
  if constexpr (vectors_pay && WrittenOver<Objective, Vector<Real>>) {
    auto* genes = reinterpret_cast<Vector<Real>*>(scratch);
    for (std::uint32_t index = 0; index < count; index += lanes_of<Real>) {
      deal_to_lanes(genomes + std::size_t{index} * dimensions, count - index, dimensions, genes);
      const Vector<Real> fitness = objective(std::span<const Vector<Real>>(genes, dimensions));
      simd::store(keys + index, key_of(fitness));
    }
  } else {
    for (std::size_t index = 0; index < count; ++index) {
      keys[index] =
          key_of(evaluate_plainly<Objective>(&objective, genomes + index * dimensions, dimensions));
    }
  }
}

/// `summarise_tile` for a whole tile, in loops that have no branch.
template <class Real>
TWINBENCH_INLINE Summary<Real> summarise_whole_tile(const Key<Real>* keys, std::uint32_t begin) {
  keys += begin;
  double terms[tile_size];
  Key<Real> best = nan_key<Real>;
  Key<Real> count = 0;
#pragma omp simd reduction(max : best) reduction(+ : count)
  for (std::uint32_t index = 0; index < tile_size; ++index) {
    const bool counted = keys[index] != nan_key<Real>;
    terms[index] = fitness_of<Real>(counted ? keys[index] : 0);
    count += counted ? 1 : 0;
    best = maximum(best, keys[index]);
  }
  std::uint32_t place = 0;
  for (std::uint32_t index = tile_size; index > 0;) {
    index -= lanes_of<Real>;
    const std::uint32_t found = simd::lane_bits(
        reinterpret_cast<simd::Integers>(simd::load<Key<Vector<Real>>>(keys + index) == best));
    place = found != 0 ? index + __builtin_ctz(found) / (sizeof(Real) / 4) : place;
  }
  return {sum_by_halving(terms), {best, begin + place}, static_cast<std::uint32_t>(count)};
}

template <class Objective, class Real>
void make_batch_in_lanes(const void* erased, const Plan<Real>& plan,
                         const Generation<Real>& generation, std::uint32_t batch, Real* scratch) {
  const Objective& objective = *static_cast<const Objective*>(erased);
  const std::uint32_t begin = batch * batch_size;
  const std::uint32_t end = minimum(begin + batch_size, plan.population);
  Recipe recipes[batch_size];
  if (generation.number > 0) {
    choose_recipes(plan, generation, begin, end, recipes);
  }
  for (std::uint32_t first = begin; first < end; first += simd::width) {
    const std::uint32_t last = minimum<std::uint32_t>(first + simd::width, end);
    if (generation.number == 0) {
      start_genomes(plan, generation, first, last);
    } else {
      (plan.uniform ? breed_genomes<true, Real> : breed_genomes<false, Real>)(
          plan, generation, first, last, recipes + (first - begin), end - last, scratch);
    }
    evaluate_genomes(objective, generation.genes + genome_offset(first, plan.dimensions),
                     last - first, plan.dimensions, generation.keys + first, scratch);
  }
  for (std::uint32_t place = end; place % tile_size != 0; ++place) {
    generation.keys[place] = nan_key<Real>;
  }
  for (std::uint32_t first = begin; first < end; first += tile_size) {
    generation.summaries[first / tile_size] = summarise_whole_tile<Real>(generation.keys, first);
  }
}

}  // namespace
}  // namespace twinbench::genetic::detail

#define TWINBENCH_INSTANTIATE(...)                                                            \
  template <>                                                                                 \
  twinbench::genetic::detail::HostCode<__VA_ARGS__::Real>                                     \
  twinbench::genetic::detail::host_code_for<twinbench::simd::instruction_set, __VA_ARGS__>() { \
    return {make_batch_plainly<__VA_ARGS__>, make_batch_in_lanes<__VA_ARGS__>,                \
            evaluate_plainly<__VA_ARGS__>};                                                   \
  }
