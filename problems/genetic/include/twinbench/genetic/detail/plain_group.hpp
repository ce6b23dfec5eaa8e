// The algorithm in plain loops. Only twinbench_add_model's sources include this.
#pragma once

#include <twinbench/genetic/detail/differential.hpp>
#include <twinbench/genetic/detail/kernels.hpp>

#include <twinbench/genetic/objective.hpp>

#include <span>

namespace twinbench::genetic::detail {
namespace {

template <class Objective, class Real>
Real evaluate_plainly(const void* objective, const Real* genome, std::size_t dimensions) {
  return fitness_at(*static_cast<const Objective*>(objective),
                    std::span<const Real>(genome, dimensions));
}

template <class Real>
std::uint32_t hold_tournament(const Plan<Real>& plan, const Generation<Real>& generation,
                              std::uint32_t place) {
  std::uint32_t winner = 0;
  PhiloxBlock<std::uint32_t> words{};
  for (std::uint32_t draw = 0; draw < plan.tournament; ++draw) {
    if (draw % 4 == 0) {
      words = words_of(generation, place, first_draw_layer + draw / 4);
    }
    const std::uint32_t drawn = pick(word_at(words, draw), plan.population);
    if (draw == 0 || generation.parent_keys[drawn] > generation.parent_keys[winner]) {
      winner = drawn;
    }
  }
  return winner;
}

template <class Real>
void breed_plainly(const Plan<Real>& plan, const Generation<Real>& generation, std::uint32_t place,
                   const Recipe& recipe, Real* child) {
  const Real* first = generation.parent_genes + std::size_t{recipe.first} * plan.dimensions;
  const Real* second = generation.parent_genes + std::size_t{recipe.second} * plan.dimensions;
  std::uint32_t mask = 0;
  for (std::uint32_t gene = 0; gene < plan.dimensions; ++gene, mask >>= 1) {
    if (gene % segment_size == 0) {
      mask = crossover_mask(plan, generation, place, recipe.cut, gene / segment_size);
    }
    child[gene] = ((mask & 1) != 0 ? second : first)[gene];
  }
  if (recipe.mutated) {
    child[recipe.mutated_gene] = mutated(
        plan, recipe.mutated_gene, normal_of<Real>(recipe.normal_word), child[recipe.mutated_gene]);
  }
}

template <class Objective, class Real>
Summary<Real> make_group_plainly(const void* objective, const Plan<Real>& plan,
                                 const Generation<Real>& generation, std::uint32_t group,
                                 Real* /*scratch*/) {
  const std::uint32_t begin = group * group_size;
  const std::uint32_t end = minimum(begin + group_size, plan.population);
  std::uint32_t winner =
      generation.number > 0 && !plan.is_differential ? hold_tournament(plan, generation, begin) : 0;
  Summary<Real> summary;
  double sums[tile_size] = {};
  for (std::uint32_t place = begin; place < end; ++place) {
    Real* child = generation.genes + std::size_t{place} * plan.dimensions;
    const auto evaluate = [&](const Real* genome) {
      return key_of(evaluate_plainly<Objective>(objective, genome, plan.dimensions));
    };
    if (generation.number == 0) {
      start_genome(plan, generation, place, 0, plan.dimensions, child);
    } else if (!plan.is_differential) {
      const std::uint32_t next = hold_tournament(plan, generation, (place + 1) % plan.population);
      const Choices choices = choices_of(plan, words_of(generation, place, choice_layer));
      breed_plainly(plan, generation, place,
                    recipe_of(plan, generation, place, winner, next, choices), child);
      winner = next;
    }
    const Key<Real> key = plan.is_differential
                              ? challenge(plan, generation, place, plan.dimensions, evaluate)
                              : evaluate(child);
    generation.keys[place] = key;
    summary.add(summary_of<Real>(key, place));
    sums[place % tile_size] += summary_of<Real>(key, place).sum;
  }
  summary.sum = sum_by_halving(sums);
  return summary;
}

}  // namespace
}  // namespace twinbench::genetic::detail
