// The algorithm in plain loops. Only twinbench_add_model's sources include this.
#pragma once

#include <twinbench/genetic/detail/host_code.hpp>
#include <twinbench/genetic/detail/operators.hpp>

#include <span>

namespace twinbench::genetic::detail {
namespace {

template <class Objective, class Real>
Real evaluate_plainly(const void* objective, const Real* genome, std::size_t dimensions) {
  return (*static_cast<const Objective*>(objective))(std::span<const Real>(genome, dimensions));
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
Summary<Real> summarise_tile(const Key<Real>* keys, std::uint32_t begin, std::uint32_t end) {
  Summary<Real> summary{.best = {keys[begin], begin}};
  double terms[tile_size] = {};
  for (std::uint32_t place = begin; place < end; ++place) {
    if (keys[place] != nan_key<Real>) {
      terms[place - begin] = fitness_of<Real>(keys[place]);
      ++summary.count;
    }
    if (keys[place] > summary.best.key) {
      summary.best = {keys[place], place};
    }
  }
  summary.sum = sum_by_halving(terms);
  return summary;
}

template <class Objective, class Real>
void make_batch_plainly(const void* objective, const Plan<Real>& plan,
                        const Generation<Real>& generation, std::uint32_t batch,
                        Real* /*scratch*/) {
  const std::uint32_t begin = batch * batch_size;
  const std::uint32_t end = minimum(begin + batch_size, plan.population);
  std::uint32_t winner = generation.number > 0 ? hold_tournament(plan, generation, begin) : 0;
  for (std::uint32_t place = begin; place < end; ++place) {
    Real* child = generation.genes + genome_offset(place, plan.dimensions);
    if (generation.number == 0) {
      start_genome(plan, generation, place, child);
    } else {
      const std::uint32_t next = hold_tournament(plan, generation, (place + 1) % plan.population);
      const Recipe recipe = recipe_of(plan, generation, place, winner, next,
                                      words_of(generation, place, choice_layer));
      breed_genome(plan, generation, place, recipe,
                   generation.parent_genes + genome_offset(recipe.first, plan.dimensions),
                   generation.parent_genes + genome_offset(recipe.second, plan.dimensions), child);
      winner = next;
    }
    generation.keys[place] = key_of(evaluate_plainly<Objective>(objective, child, plan.dimensions));
  }
  for (std::uint32_t first = begin; first < end; first += tile_size) {
    generation.summaries[first / tile_size] =
        summarise_tile<Real>(generation.keys, first, minimum(first + tile_size, end));
  }
}

}  // namespace
}  // namespace twinbench::genetic::detail
