// A textbook genetic algorithm for offset_sphere, for host and device, to improve upon.
#pragma once

#include <twinbench/common/philox.hpp>
#include <twinbench/common/uniform.hpp>

#include <cmath>

struct Job {
  std::size_t population, dimensions, generations, tournament;
  double lower, upper, copy_probability, mutation_probability, mutation_scale;
  std::uint64_t seed = 0;
  double* best_genome = nullptr;
  double* best_fitness = nullptr;
  std::int32_t* last_generation = nullptr;
  double* generation_best = nullptr;
  double* generation_mean = nullptr;
  double* populations = nullptr;
  double* fitnesses = nullptr;
  std::int32_t* parents = nullptr;

  TWINBENCH_INLINE static double uniform(twinbench::PhiloxEngine& words) {
    return (words() + 0.5) * 0x1p-32;
  }

  TWINBENCH_INLINE static std::size_t below(std::size_t count, twinbench::PhiloxEngine& words) {
    return words() * count >> 32;
  }

  TWINBENCH_INLINE void breed(const double* first, const double* second, double* child,
                              twinbench::PhiloxEngine& words) const {
    const bool copied = uniform(words) < copy_probability;
    const std::size_t cut = copied ? dimensions : below(dimensions, words);
    for (std::size_t gene = 0; gene < dimensions; ++gene) {
      child[gene] = gene < cut ? first[gene] : second[gene];
    }
    if (!copied && uniform(words) < mutation_probability) {
      double& gene = child[below(dimensions, words)];
      gene += mutation_scale * twinbench::draw_normal<double>(words);
      gene = std::fmin(std::fmax(gene, lower), upper);
    }
  }

  TWINBENCH_INLINE void choose_parents(const double* fitness, std::int32_t* pairs,
                                       twinbench::PhiloxEngine& words) const {
    for (std::size_t place = 0; place < population; ++place) {
      std::size_t winner = below(population, words);
      for (std::size_t draw = 1; draw < tournament; ++draw) {
        const std::size_t rival = below(population, words);
        winner = fitness[rival] > fitness[winner] ? rival : winner;
      }
      const std::size_t before = (place + population - 1) % population;
      pairs[2 * place] = pairs[2 * before + 1] = static_cast<std::int32_t>(winner);
    }
  }

  // One whole run. Generations alternate between two halves, so that the last is in the second.
  TWINBENCH_INLINE void evolve(std::size_t run) const {
    std::int32_t* pairs = parents + 2 * run * population;
    best_fitness[run] = 0;
    for (std::size_t generation = 0; generation <= generations; ++generation) {
      twinbench::PhiloxEngine words({seed, static_cast<std::uint32_t>(run)}, generation);
      const std::size_t half = 2 * run + 1 - (generations - generation) % 2;
      const double* old = populations + (half ^ 1) * population * dimensions;
      if (generation > 0) {
        choose_parents(fitnesses + (half ^ 1) * population, pairs, words);
      }
      double best = 0;
      double sum = 0;
      for (std::size_t place = 0; place < population; ++place) {
        double* child = populations + (half * population + place) * dimensions;
        if (generation > 0) {
          breed(old + pairs[2 * place] * dimensions, old + pairs[2 * place + 1] * dimensions, child,
                words);
        }
        double squares = 0;
        for (std::size_t gene = 0; gene < dimensions; ++gene) {
          child[gene] = generation > 0 ? child[gene] : lower + (upper - lower) * uniform(words);
          squares += (child[gene] - 0.5) * (child[gene] - 0.5);
        }
        const double fitness = fitnesses[half * population + place] = 1 / (1 + std::sqrt(squares));
        for (std::size_t gene = 0; fitness > best_fitness[run] && gene < dimensions; ++gene) {
          best_genome[run * dimensions + gene] = child[gene];
        }
        best_fitness[run] = std::fmax(best_fitness[run], fitness);
        best = std::fmax(best, fitness);
        sum += fitness;
      }
      generation_best[run * (generations + 1) + generation] = best;
      generation_mean[run * (generations + 1) + generation] = sum / static_cast<double>(population);
    }
    last_generation[run] = static_cast<std::int32_t>(generations);
  }
};
