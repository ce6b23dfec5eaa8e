// Differential evolution with vector instructions. A lane is an individual while random words are
// drawn, and a gene while trials are made. Only twinbench_add_model's sources include this.
#pragma once

#include <twinbench/genetic/detail/differential.hpp>
#include <twinbench/genetic/detail/vector_breeding.hpp>

namespace twinbench::genetic::detail {
namespace {

/// The trials of a vector of words' worth of individuals.
struct Trials {
  alignas(64) std::uint32_t donors[3][simd::width];
  alignas(64) std::uint32_t controls[simd::width];
};

/// Writes `count` trials from the place `begin` on. They go one after another into `genome`, and
/// may overhang the last by a vector.
template <class Real>
[[gnu::noinline]] void make_trials(const Plan<Real>& plan, const Generation<Real>& generation,
                                   std::uint32_t begin, std::uint32_t count, Trials& trials,
                                   Real* genome, std::byte* masks) {
  using Genes = Vector<Real>;
  using Bits = BitsOf<Genes>;
  const std::size_t dimensions = plan.dimensions;
  const simd::Words places = lane_numbers<simd::Words>() + begin;
  const Trial<simd::Words> drawn = trial_of(
      plan, generation, places, simd::load<simd::Words>(generation.parent_controls + begin));
  simd::store(&trials.donors, drawn.donors[0]);
  simd::store(trials.donors[1], drawn.donors[1]);
  simd::store(trials.donors[2], drawn.donors[2]);
  simd::store(trials.controls, drawn.controls);
  for (std::uint32_t segment = 0; std::size_t{segment} * segment_size < dimensions; ++segment) {
    simd::store(masks + segment * sizeof(simd::Words),
                trial_mask(plan, generation, places, drawn, segment));
  }
  const Real* parents = generation.parent_genes;
  const Real* lower = plan.lower;
  const Real* upper = plan.upper;
  const Bits lane_bits = (Bits{} + 1) << lane_numbers<Bits>();
  for (std::uint32_t index = 0; index < count; ++index, genome += dimensions) {
    const Real* own = parents + (begin + index) * dimensions;
    const Real* base = parents + trials.donors[0][index] * dimensions;
    const Real* plus = parents + trials.donors[1][index] * dimensions;
    const Real* minus = parents + trials.donors[2][index] * dimensions;
    const auto weight = splat<Genes>(weight_of<Real>(trials.controls[index]));
    for (std::size_t gene = 0; gene < dimensions; gene += lanes_of<Real>) {
      const auto mask =
          simd::load<std::uint32_t>(masks + 4 * (gene / segment_size * simd::width + index));
      const auto kept = simd::load<Genes>(own + gene);
      const Genes moved =
          trial_gene(kept, simd::load<Genes>(base + gene), simd::load<Genes>(plus + gene),
                     simd::load<Genes>(minus + gene), weight, simd::load<Genes>(lower + gene),
                     simd::load<Genes>(upper + gene));
      simd::store(genome + gene,
                  select((lane_bits & static_cast<Key<Real>>(mask >> gene % segment_size)) != 0,
                         moved, kept));
    }
  }
}

/// Once the trials have their keys, writes the winners into `winners`, which they may overhang.
template <class Real>
[[gnu::noinline]] void keep_winners(const Plan<Real>& plan, const Generation<Real>& generation,
                                    std::uint32_t begin, std::uint32_t count, const Trials& trials,
                                    const Real* genome, Real* winners) {
  const std::size_t dimensions = plan.dimensions;
  const bool is_recorded = records_trials(*generation.arrays);
  for (std::uint32_t index = 0; index < count;
       ++index, genome += dimensions, winners += dimensions) {
    const std::uint32_t place = begin + index;
    const Key<Real> rival = generation.number > 0 ? generation.parent_keys[place] : nan_key<Real>;
    const bool wins = generation.keys[place] >= rival;
    if (is_recorded) {
      record_trial(plan, generation, place,
                   {{trials.donors[0][index], trials.donors[1][index], trials.donors[2][index]},
                    0,
                    trials.controls[index]},
                   genome, wins);
    }
    // Tables in place of branches, which chance would mislead.
    const Real* const sources[] = {generation.parent_genes + place * dimensions, genome};
    const std::uint32_t* const controls[] = {generation.parent_controls + place,
                                             trials.controls + index};
    generation.keys[place] = maximum(generation.keys[place], rival);
    generation.controls[place] = *controls[wins];
    for (std::size_t gene = 0; gene < dimensions; gene += lanes_of<Real>) {
      simd::store(winners + gene, simd::load<Vector<Real>>(sources[wins] + gene));
    }
  }
}

}  // namespace
}  // namespace twinbench::genetic::detail
