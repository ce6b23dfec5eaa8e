// Selection, crossover and mutation with vector instructions. A lane is an individual while random
// words are drawn, and a gene while genomes are copied. Only twinbench_add_model's sources include
// this.
#pragma once

#include <twinbench/common/detail/compile_model.hpp>
#include <twinbench/common/detail/counting.hpp>
#include <twinbench/common/simd.hpp>
#include <twinbench/genetic/detail/kernels.hpp>
#include <twinbench/genetic/detail/operators.hpp>

#include <type_traits>

namespace twinbench::genetic::detail {
namespace {

using twinbench::detail::lane_numbers;

template <class Real>
using Vector = simd::VectorOf<Real>;

template <class Real>
inline constexpr std::uint32_t lanes_of = sizeof(Vector<Real>) / sizeof(Real);

/// What a group's random words decide, with room for the winner that follows the group.
struct Draws {
  static constexpr std::uint32_t size = group_size + widest;
  alignas(64) std::uint32_t winners[size];
  alignas(64) std::uint32_t choices[4][size];
};

/// Fills `words` with a layer for `count` places from `begin` on, which wrap round. With `picks`,
/// they become places in the population.
template <bool picks, class Real>
TWINBENCH_INLINE void draw_layer(const Plan<Real>& plan, const Generation<Real>& generation,
                                 std::uint32_t begin, std::uint32_t count, std::uint32_t layer,
                                 std::uint32_t (&words)[4][Draws::size]) {
  for (std::uint32_t index = 0; index < count; index += simd::width) {
    const simd::Words places = lane_numbers<simd::Words>() + (begin + index);
    const PhiloxBlock<simd::Words> block =
        words_of(generation, select(places < plan.population, places, simd::Words{}), layer);
    TWINBENCH_UNROLL
    for (std::uint32_t word = 0; word < 4; ++word) {
      simd::store(words[word] + index,
                  picks ? pick(word_at(block, word), plan.population) : word_at(block, word));
    }
  }
}

/// Keys are fetched one by one, since many CPUs gather no faster and some much more slowly.
template <class Real>
[[gnu::noinline]] void draw_group(const Plan<Real> plan, const Generation<Real> generation,
                                  std::uint32_t begin, std::uint32_t count, Draws& draws) {
  alignas(64) std::uint32_t drawn[4][Draws::size];
  alignas(64) Key<Real> leaders[Draws::size];
  alignas(64) Key<Real> rivals[Draws::size];
  const std::uint32_t held = round_up(count + 1, simd::width);
  for (std::uint32_t draw = 0; draw < plan.tournament; ++draw) {
    if (draw % 4 == 0) {
      draw_layer<true>(plan, generation, begin, held, first_draw_layer + draw / 4, drawn);
    }
    const std::uint32_t* places = drawn[draw % 4];
    Key<Real>* fetched = draw == 0 ? leaders : rivals;
    for (std::size_t index = 0; index < held; index += simd::width) {
      TWINBENCH_UNROLL
      for (std::size_t lane = 0; lane < simd::width; ++lane) {
        Key<Real> key = generation.parent_keys[places[index + lane]];
        asm("" : "+r"(key));  // or the compiler builds vectors of them, which is slower
        fetched[index + lane] = key;
      }
    }
    using Places = std::conditional_t<is_single<Real>, simd::Integers, simd::HalfIntegers>;
    for (std::size_t index = 0; index < held; index += lanes_of<Real>) {
      auto winners = simd::load<Places>(places + index);
      if (draw > 0) {
        const auto rival = simd::load<Key<Vector<Real>>>(rivals + index);
        const auto leader = simd::load<Key<Vector<Real>>>(leaders + index);
        winners = select(convert<Places>(rival > leader), winners,
                         simd::load<Places>(draws.winners + index));
        simd::store(leaders + index, maximum(rival, leader));
      }
      simd::store(draws.winners + index, winners);
    }
  }
  draw_layer<false>(plan, generation, begin, count, choice_layer, draws.choices);
}

/// Writes `count` genomes of generation 0, at most a vector of words, from the place `begin` on.
template <class Real>
[[gnu::noinline]] void start_genomes(const Plan<Real>& plan, const Generation<Real>& generation,
                                     std::uint32_t begin, std::uint32_t count, Real* genomes) {
  alignas(64) std::uint32_t words[4][simd::width];
  for (std::uint32_t gene = 0; gene < plan.dimensions; ++gene) {
    if (gene % 4 == 0) {
      simd::store(&words, words_of(generation, lane_numbers<simd::Words>() + begin, gene / 4));
    }
    for (std::uint32_t index = 0; index < count; ++index) {
      genomes[std::size_t{index} * plan.dimensions + gene] =
          first_gene(plan, generation, begin + index, gene, words[gene % 4][index]);
    }
  }
}

/// Breeds `count` children, at most a vector of words, from the place `begin` on. They go one after
/// another into `child`, and may overhang the last by a vector.
template <bool uniform, class Real>
[[gnu::noinline]] void breed_genomes(const Plan<Real> plan, const Generation<Real> generation,
                                     const Draws& draws, std::uint32_t begin, std::uint32_t count,
                                     Real* child, std::byte* masks) {
  using Bits = BitsOf<Vector<Real>>;
  constexpr std::uint32_t ahead = 16;  // winners, by which fetching leads
  const std::size_t dimensions = plan.dimensions;
  for (std::uint32_t block = 0; uniform && std::size_t{block} * 4 * segment_size < dimensions;
       ++block) {
    simd::store(
        masks + block * sizeof(PhiloxBlock<simd::Words>),  // [segments][children] words
        words_of(generation, lane_numbers<simd::Words>() + begin, first_mask_layer + block));
  }
  const Bits lanes = lane_numbers<Bits>();
  const std::uint32_t drawn =
      minimum(group_size, plan.population - begin / group_size * group_size);
  for (std::uint32_t index = 0; index < count; ++index, child += dimensions) {
    const std::uint32_t own = begin % group_size + index;
    const Recipe recipe =
        recipe_of(plan, generation, begin + index, draws.winners[own], draws.winners[own + 1],
                  choices_of(plan, {draws.choices[0][own], draws.choices[1][own],
                                    draws.choices[2][own], draws.choices[3][own]}));
    const Real* first = generation.parent_genes + recipe.first * dimensions;
    const Real* second = generation.parent_genes + recipe.second * dimensions;
    const Real* coming =
        generation.parent_genes + draws.winners[minimum(own + ahead, drawn)] * dimensions;
    Bits past_cut = lanes - static_cast<Key<Real>>(recipe.cut);
    for (std::size_t gene = 0; gene < dimensions; gene += lanes_of<Real>) {
      __builtin_prefetch(coming + gene);
      Bits from_second = past_cut >= 0;
      if constexpr (uniform) {
        const auto mask =
            simd::load<std::uint32_t>(masks + 4 * (gene / segment_size * simd::width + index));
        from_second = ((Bits{} + 1) << lanes & static_cast<Key<Real>>(mask >> gene % 32)) != 0;
      }
      simd::store(child + gene, select(from_second, simd::load<Vector<Real>>(second + gene),
                                       simd::load<Vector<Real>>(first + gene)));
      past_cut += Key<Real>{lanes_of<Real>};
    }
    if (recipe.mutated) {
      child[recipe.mutated_gene] =
          mutated(plan, recipe.mutated_gene, normal_of<Real>(recipe.normal_word),
                  child[recipe.mutated_gene]);
    }
  }
}

/// Stores `size` genes, rounded up to whole vectors, at an address that is aligned to one.
template <class Real>
TWINBENCH_INLINE void store_genes(const Real* genes, std::size_t size, bool streaming,
                                  Real* target) {
  for (std::size_t gene = 0; gene < size; gene += lanes_of<Real>) {
    if (streaming) {
      simd::store_streaming(target + gene, simd::load<Vector<Real>>(genes + gene));
    } else {
      simd::store(target + gene, simd::load<Vector<Real>>(genes + gene));
    }
  }
}

}  // namespace
}  // namespace twinbench::genetic::detail
