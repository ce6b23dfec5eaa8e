// Which random words each individual uses, and what they decide. A Philox counter is (place,
// generation, stream, layer).
#pragma once

#include <twinbench/common/detail/lean_philox.hpp>
#include <twinbench/common/detail/signed_uniform.hpp>
#include <twinbench/common/math.hpp>
#include <twinbench/genetic/detail/plan.hpp>

#include <cstdint>

namespace twinbench::genetic::detail {

/// In generation 0, layer n has a word for each of four genes. Later ones use these layers.
inline constexpr std::uint32_t choice_layer = 0;
inline constexpr std::uint32_t first_draw_layer = 1;         ///< a word for each draw
inline constexpr std::uint32_t first_mask_layer = 1U << 31;  ///< a word for each segment

template <class Real, class Word>
TWINBENCH_INLINE PhiloxBlock<Word> words_of(const Generation<Real>& generation, Word place,
                                            std::uint32_t layer) {
  return twinbench::detail::lean_philox<Word>(
      {place, Word{} + generation.number, Word{} + generation.stream.id, Word{} + layer},
      generation.stream.seed);
}

template <class Word>
TWINBENCH_INLINE Word word_at(const PhiloxBlock<Word>& block, std::uint32_t index) {
  const bool odd = index % 2 == 1;
  return index % 4 < 2 ? select(odd, block.y, block.x) : select(odd, block.w, block.z);
}

/// One of 0 to `count` - 1, with equal chances to within 2^-32.
template <class Word>
TWINBENCH_INLINE Word pick(Word word, std::uint32_t count) {
  return multiply_wide(word, count).high;
}

/// NaN becomes the lower bound.
template <class Real>
TWINBENCH_INLINE Real clamped(Real value, Real lower, Real upper) {
  return minimum(maximum(value, lower), upper);
}

template <class Real>
TWINBENCH_INLINE Real clamped(const Plan<Real>& plan, std::uint32_t gene, Real value) {
  return clamped(value, plan.lower[gene], plan.upper[gene]);
}

template <class Real>
TWINBENCH_INLINE Real first_gene(const Plan<Real>& plan, const Generation<Real>& generation,
                                 std::uint32_t place, std::uint32_t gene, std::uint32_t word) {
  if (generation.start != nullptr) {
    return clamped(plan, gene, generation.start[std::size_t{place} * plan.dimensions + gene]);
  }
  const Real radius = plan.upper[gene] / 2 - plan.lower[gene] / 2;  // the width may overflow
  const Real offset = signed_uniform<Real>(static_cast<std::int32_t>(word));
  return clamped(plan, gene, multiply_add(2 * offset, radius, plan.lower[gene] + radius));
}

/// Writes the genes from `begin`, a multiple of 4, to `end` of an individual of generation 0.
template <class Real>
TWINBENCH_INLINE void start_genome(const Plan<Real>& plan, const Generation<Real>& generation,
                                   std::uint32_t place, std::uint32_t begin, std::uint32_t end,
                                   Real* genes) {
  PhiloxBlock<std::uint32_t> words{};
  TWINBENCH_DETAIL_GPU_UNROLL(1)
  for (std::uint32_t gene = begin; gene < end; ++gene) {
    words = gene % 4 == 0 ? words_of(generation, place, gene / 4)
                          : PhiloxBlock<std::uint32_t>{words.y, words.z, words.w, 0};
    genes[gene - begin] = first_gene(plan, generation, place, gene, words.x);
  }
}

/// What the words of `choice_layer` decide.
struct Choices {
  bool copied;
  bool mutated;
  std::uint32_t cut;
  std::uint32_t mutated_gene;
  std::uint32_t normal_word;
};

template <class Real>
TWINBENCH_INLINE Choices choices_of(const Plan<Real>& plan,
                                    const PhiloxBlock<std::uint32_t>& words) {
  const bool copied = words.x < plan.copy_below;
  return {copied, !copied && words.x < plan.mutate_below, pick(words.y, plan.dimensions),
          pick(words.z, plan.dimensions), words.w};
}

/// How a child is made.
struct Recipe : Choices {
  std::uint32_t first;
  std::uint32_t second;  ///< for a copy, the first again
};

template <class Real>
TWINBENCH_INLINE void record_parents(const Generation<Real>& generation, std::size_t place,
                                     std::uint32_t first, std::uint32_t second) {
  if (generation.parents != nullptr) {
    generation.parents[2 * place] = static_cast<std::int32_t>(first);
    generation.parents[2 * place + 1] = static_cast<std::int32_t>(second);
  }
}

/// From the two winners. It also records the parents.
template <class Real>
TWINBENCH_INLINE Recipe recipe_of(const Plan<Real>& plan, const Generation<Real>& generation,
                                  std::uint32_t place, std::uint32_t first, std::uint32_t second,
                                  Choices choices) {
  if (__builtin_expect(plan.elites > 0 || generation.parents != nullptr, 0)) {
    if (plan.elites > 0 &&
        !outranks(generation.last_elite, {generation.parent_keys[place], place})) {
      choices.copied = true;
      choices.mutated = false;
      first = place;
      second = ~0U;
    }
    record_parents(generation, place, first, second);
  }
  return {choices, first, choices.copied ? first : second};
}

/// A bit for each gene of a segment that comes from the second parent.
template <class Real>
TWINBENCH_INLINE std::uint32_t crossover_mask(const Plan<Real>& plan,
                                              const Generation<Real>& generation,
                                              std::uint32_t place, std::uint32_t cut,
                                              std::uint32_t segment) {
  if (plan.uniform) {
    return word_at(words_of(generation, place, first_mask_layer + segment / 4), segment);
  }
  const std::uint32_t kept = cut - minimum(cut, segment * segment_size);
  return kept < segment_size ? ~0U << kept : 0;
}

template <class Real>
TWINBENCH_INLINE Real normal_of(std::uint32_t word) {
  return math::detail::unchecked_normal_quantile(
      signed_uniform<Real>(static_cast<std::int32_t>(word)));
}

template <class Real>
TWINBENCH_INLINE Real mutated(const Plan<Real>& plan, std::uint32_t gene, Real normal, Real value) {
  return clamped(plan, gene,
                 multiply_add(normal * plan.scale_factors[gene], plan.mutation_scale, value));
}

}  // namespace twinbench::genetic::detail
