// Differential evolution whose controls adapt, after Brest, Greiner, Boskovic, Mernik and Zumer,
// "Self-adapting control parameters in differential evolution" (2006). An individual's weight and
// crossover rate pass to its trial, but each is now and then drawn anew, and lives on only if that
// trial wins.
#pragma once

#include <twinbench/genetic/detail/operators.hpp>

namespace twinbench::genetic::detail {

inline constexpr double renewal_probability = 0.1;
inline constexpr double least_weight = 0.1;  // and the most is 1

/// Controls are one word: the rate in 256ths in its low byte, and above that 16 bits of the weight.
/// These are a rate of 0.9 and a weight of 0.5.
inline constexpr std::uint32_t first_controls = 29127U << 8 | 230;

template <class Real>
TWINBENCH_INLINE Real weight_of(std::uint32_t controls) {
  return multiply_add(static_cast<Real>(static_cast<std::int32_t>(controls >> 8)),
                      static_cast<Real>((1 - least_weight) / 0x1p16),
                      static_cast<Real>(least_weight));
}

template <class Word>
struct Trial {
  Word donors[3];    ///< which differ from one another and from the individual
  Word forced_gene;  ///< which it takes from them whatever the rate
  Word controls;
};

template <class Word>
TWINBENCH_INLINE Word skip(Word offset, Word taken) {
  return select(offset >= taken, offset + 1, offset);
}

/// The place that follows `offset` others, wrapping round.
template <class Word>
TWINBENCH_INLINE Word onward(Word place, Word offset, std::uint32_t population) {
  const Word donor = place + 1 + offset;
  return select(donor >= population, donor - population, donor);
}

template <class Real, class Word>
TWINBENCH_INLINE Trial<Word> trial_of(const Plan<Real>& plan, const Generation<Real>& generation,
                                      Word place, Word controls) {
  const PhiloxBlock<Word> words = words_of(generation, place, choice_layer);
  const Word first = pick(words.x, plan.population - 1);
  const Word second = skip(pick(words.y, plan.population - 2), first);
  const Word third = skip(skip(pick(words.z, plan.population - 3), minimum(first, second)),
                          maximum(first, second));

  constexpr auto renew_below = static_cast<std::uint32_t>(renewal_probability * 0x1p32);
  const PhiloxBlock<Word> more = words_of(generation, place, first_draw_layer);
  const Word renewed = select(more.x < renew_below, Word{} + 0xFFFF00, Word{}) |
                       select(more.y < renew_below, Word{} + 0xFF, Word{});
  return {{onward(place, first, plan.population), onward(place, second, plan.population),
           onward(place, third, plan.population)},
          pick(words.w, plan.dimensions),
          (controls & ~renewed) | (more.z & renewed)};
}

/// A bit for each gene of a segment that the trial takes from its donors. A random byte decides
/// each.
template <class Real, class Word>
TWINBENCH_INLINE Word trial_mask(const Plan<Real>& plan, const Generation<Real>& generation,
                                 Word place, const Trial<Word>& trial, std::uint32_t segment) {
  const Word rate = trial.controls & 0xFF;
  const Word forced = trial.forced_gene - segment * segment_size;
  Word mask = select(forced < segment_size, (Word{} + 1) << (forced & (segment_size - 1)), Word{});
  const std::uint32_t genes = minimum(plan.dimensions - segment * segment_size, segment_size);
  for (std::uint32_t first = 0; first < genes; first += 16) {
    const PhiloxBlock<Word> words =
        words_of(generation, place, first_mask_layer + 2 * segment + first / 16);
    Word bits{};
    TWINBENCH_UNROLL
    for (std::uint32_t gene = 0; gene < 16; ++gene) {
      bits |= ((word_at(words, gene / 4) >> 8 * (gene % 4) & 0xFF) - rate) >> 31 << gene;
    }
    mask |= bits << first;
  }
  return mask;
}

/// One that leaves its bounds goes half way from the individual's own gene to that bound.
template <class Real>
TWINBENCH_INLINE Real trial_gene(Real own, Real base, Real plus, Real minus, Real weight,
                                 Real lower, Real upper) {
  const Real moved = multiply_add(weight, plus - minus, base);
  const Real inside = clamped(moved, lower, upper);
  return select(inside == moved, moved, clamped(inside / 2 + own / 2, lower, upper));
}

/// Writes the outputs from which the operators are checked, if they are wanted.
template <class Real>
TWINBENCH_INLINE void record_trial(const Plan<Real>& plan, const Generation<Real>& generation,
                                   std::uint32_t place, const Trial<std::uint32_t>& trial,
                                   const Real* genome, bool wins) {
  const Arrays<Real>& arrays = *generation.arrays;
  const std::size_t own = generation.first + place;
  const bool exists = generation.number > 0;
  const Real nan = fitness_of<Real>(nan_key<Real>);
  TWINBENCH_DETAIL_GPU_UNROLL(1)
  for (std::uint32_t gene = 0; arrays.trials != nullptr && gene < plan.dimensions; ++gene) {
    arrays.trials[own * plan.dimensions + gene] = exists ? genome[gene] : nan;
  }
  TWINBENCH_UNROLL
  for (std::uint32_t index = 0; index < 3; ++index) {
    if (arrays.donors != nullptr) {
      arrays.donors[3 * own + index] = exists ? static_cast<std::int32_t>(trial.donors[index]) : -1;
    }
    if (arrays.controls != nullptr) {
      const bool is_trials = !exists || index == 1 || (index == 2 && wins);
      const std::uint32_t controls = is_trials ? trial.controls : generation.parent_controls[place];
      arrays.controls[2 * (3 * own + index)] = exists ? weight_of<Real>(controls) : nan;
      arrays.controls[2 * (3 * own + index) + 1] =
          exists ? static_cast<Real>(controls & 0xFF) / 256 : nan;
    }
  }
}

template <class Real>
TWINBENCH_INLINE bool records_trials(const Arrays<Real>& arrays) {
  return arrays.trials != nullptr || arrays.donors != nullptr || arrays.controls != nullptr;
}

/// Leaves the fitter of an individual and its trial in its place, or of equals the trial, and gives
/// its key. In generation 0 the genome is already there. Genomes are `stride` apart.
template <class Real, class Evaluate>
TWINBENCH_INLINE Key<Real> challenge(const Plan<Real>& plan, const Generation<Real>& generation,
                                     std::uint32_t place, std::size_t stride,
                                     const Evaluate& evaluate) {
  Real* genome = generation.genes + place * stride;
  const Real* own = generation.parent_genes + place * stride;
  Trial<std::uint32_t> trial{{}, 0, first_controls};
  if (generation.number > 0) {
    trial = trial_of(plan, generation, place, generation.parent_controls[place]);
    const Real* base = generation.parent_genes + trial.donors[0] * stride;
    const Real* plus = generation.parent_genes + trial.donors[1] * stride;
    const Real* minus = generation.parent_genes + trial.donors[2] * stride;
    const Real weight = weight_of<Real>(trial.controls);
    for (std::uint32_t first = 0; first < plan.dimensions; first += segment_size) {
      std::uint32_t mask = trial_mask(plan, generation, place, trial, first / segment_size);
      TWINBENCH_DETAIL_GPU_UNROLL(2)
      for (std::uint32_t gene = first; gene < minimum(first + segment_size, plan.dimensions);
           ++gene, mask >>= 1) {
        const Real moved = trial_gene(own[gene], base[gene], plus[gene], minus[gene], weight,
                                      plan.lower[gene], plan.upper[gene]);
        genome[gene] = (mask & 1) != 0 ? moved : own[gene];
      }
    }
  }
  const Key<Real> key = evaluate(genome);
  const bool wins = generation.number == 0 || key >= generation.parent_keys[place];
  if (records_trials(*generation.arrays)) {
    record_trial(plan, generation, place, trial, genome, wins);
  }
  for (std::uint32_t gene = 0; !wins && gene < plan.dimensions; ++gene) {
    genome[gene] = own[gene];
  }
  generation.controls[place] = wins ? trial.controls : generation.parent_controls[place];
  return wins ? key : generation.parent_keys[place];
}

}  // namespace twinbench::genetic::detail
