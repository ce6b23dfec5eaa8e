// Selection, crossover and mutation with vector instructions. A lane is an individual while random
// words are drawn, and a gene while genomes are copied. Only twinbench_add_model's sources include
// this.
#pragma once

#include <twinbench/common/simd.hpp>
#include <twinbench/genetic/detail/host_code.hpp>
#include <twinbench/genetic/detail/operators.hpp>

#include <type_traits>
#include <utility>

namespace twinbench::genetic::detail {
namespace {

template <class Real>
using Vector = std::conditional_t<is_single<Real>, simd::Floats, simd::Doubles>;

template <class Real>
inline constexpr std::uint32_t lanes_of = sizeof(Vector<Real>) / sizeof(Real);

/// 0, 1, 2 and so on.
template <class Lanes>
TWINBENCH_INLINE Lanes lane_numbers() {
  Lanes numbers{};
  TWINBENCH_UNROLL
  for (unsigned lane = 0; lane < sizeof numbers / sizeof numbers[0]; ++lane) {
    numbers[lane] = lane;
  }
  return numbers;
}

/// The fittest so far in each lane's tournament. A double's key is compared in two halves.
template <class Real>
struct Leaders {
  simd::Words place{};
  simd::Integers high = simd::Integers{} + nan_key<float>;
  simd::Words low{};

  TWINBENCH_INLINE void challenge(const Key<Real>* keys, simd::Words drawn) {
    const auto* halves = reinterpret_cast<const std::uint32_t*>(keys);
    constexpr unsigned upper = is_single<Real> ? 0 : 1;
    const auto drawn_high = convert<simd::Integers>(simd::gather(halves + upper, drawn << upper));
    const simd::Words drawn_low = is_single<Real> ? low : simd::gather(halves, drawn << upper);
    const auto fitter = drawn_high > high || (drawn_high == high && drawn_low > low);
    place = select(fitter, drawn, place);
    high = maximum(drawn_high, high);
    low = select(fitter, drawn_low, low);
  }
};

template <class Real>
TWINBENCH_INLINE simd::Words hold_tournaments(const Plan<Real>& plan,
                                              const Generation<Real>& generation,
                                              simd::Words places) {
  Leaders<Real> leaders;
  for (std::uint32_t first = 0; first < plan.tournament; first += 8) {
    // Two blocks at once, since each is one long chain.
    const PhiloxBlock<simd::Words> blocks[]{
        words_of(generation, places, first_draw_layer + first / 4),
        words_of(generation, places, first_draw_layer + first / 4 + 1)};
    if (first == 0) {
      leaders.place = pick(blocks[0].x, plan.population);
    }
    TWINBENCH_UNROLL
    for (std::uint32_t draw = 0; draw < 8; ++draw) {
      if (first + draw < plan.tournament) {
        leaders.challenge(generation.parent_keys,
                          pick(word_at(blocks[draw / 4], draw), plan.population));
      }
    }
  }
  return leaders.place;
}

/// The recipes of the places from `begin` to `end`.
template <class Real>
[[gnu::noinline]] void choose_recipes(const Plan<Real> plan, const Generation<Real> generation,
                                      std::uint32_t begin, std::uint32_t end, Recipe* recipes) {
  alignas(64) std::uint32_t winners[batch_size + simd::width];
  alignas(64) std::uint32_t words[4][batch_size + simd::width];
  for (std::uint32_t index = 0; begin + index <= end; index += simd::width) {
    const simd::Words places = lane_numbers<simd::Words>() + (begin + index);
    const PhiloxBlock<simd::Words> block = words_of(generation, places, choice_layer);
    TWINBENCH_UNROLL
    for (std::uint32_t word = 0; word < 4; ++word) {
      simd::store(words[word] + index, word_at(block, word));
    }
    const simd::Words wrapped = select(places < plan.population, places, simd::Words{});
    simd::store(winners + index, hold_tournaments(plan, generation, wrapped));
  }
  for (std::uint32_t index = 0; begin + index < end; ++index) {
    recipes[index] =
        recipe_of(plan, generation, begin + index, winners[index], winners[index + 1],
                  {words[0][index], words[1][index], words[2][index], words[3][index]});
  }
}

/// Writes generation 0 from `begin` to `end`, which are at most a vector of words apart.
template <class Real>
[[gnu::noinline]] void start_genomes(const Plan<Real> plan, const Generation<Real> generation,
                                     std::uint32_t begin, std::uint32_t end) {
  alignas(64) std::uint32_t words[4][simd::width];
  for (std::uint32_t gene = 0; gene < plan.dimensions; ++gene) {
    if (gene % 4 == 0) {
      simd::store(words[0], words_of(generation, lane_numbers<simd::Words>() + begin, gene / 4));
    }
    for (std::uint32_t place = begin; place < end; ++place) {
      generation.genes[genome_offset(place, plan.dimensions) + gene] =
          first_gene(plan, generation, place, gene, words[gene % 4][place - begin]);
    }
  }
}

/// Asks the memory for the beginning of a genome. The hardware follows a longer one by itself.
template <class Real>
TWINBENCH_INLINE void prefetch_genome(const Real* genome, std::uint32_t dimensions) {
  constexpr std::uint32_t line = 64 / sizeof(Real);
  for (std::uint32_t gene = 0; gene < minimum(dimensions, 8 * line); gene += line) {
    __builtin_prefetch(genome + gene);
  }
}

/// Breeds the children from `begin` to `end`, which are at most a vector of words apart. It fetches
/// the parents of the `following` recipes, which come after theirs.
template <bool uniform, class Real>
[[gnu::noinline]] void breed_genomes(const Plan<Real>& plan, const Generation<Real>& generation,
                                     std::uint32_t begin, std::uint32_t end, const Recipe* recipes,
                                     std::uint32_t following, Real* scratch) {
  using Bits = BitsOf<Vector<Real>>;
  const std::uint32_t dimensions = plan.dimensions;
  const Real* parents = generation.parent_genes;
  auto* masks = reinterpret_cast<std::byte*>(scratch);  // [segments][children] words
  for (std::uint32_t block = 0; uniform && block * 4 * segment_size < dimensions; ++block) {
    simd::store(
        masks + block * sizeof(PhiloxBlock<simd::Words>),
        words_of(generation, lane_numbers<simd::Words>() + begin, first_mask_layer + block));
  }
  const Bits lanes = lane_numbers<Bits>();
  Real* child = generation.genes + genome_offset(begin, dimensions);
  for (std::uint32_t index = 0; index < end - begin; ++index, child += dimensions) {
    if (index < following) {
      prefetch_genome(parents + genome_offset(recipes[simd::width + index].first, dimensions),
                      dimensions);
    }
    const Recipe recipe = recipes[index];
    const Real* first = parents + genome_offset(recipe.first, dimensions);
    const Real* second = parents + genome_offset(recipe.second, dimensions);
    Bits past_cut = lanes - static_cast<Key<Real>>(recipe.cut);
    // The last vector overhangs the next child, which is written later.
    for (std::uint32_t gene = 0; gene < dimensions; gene += lanes_of<Real>) {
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
      child[recipe.mutated_gene] = mutated(plan, recipe, child[recipe.mutated_gene]);
    }
  }
}

}  // namespace
}  // namespace twinbench::genetic::detail
