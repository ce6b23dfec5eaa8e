// Every output of a call, and the settings on which all implementations are compared.
#pragma once

#include <twinbench/genetic/optimiser.hpp>
#include <twinbench/genetic/standard_objective.hpp>

#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "terraces.hpp"

namespace twinbench::tests {

using genetic::Crossover;
using genetic::Function;
using genetic::Method;
using genetic::Settings;
using genetic::StandardObjective;

inline constexpr RandomStream test_stream{0x123456789ABCDEF, 5};

/// They begin as a number that no output holds.
template <class Real>
struct Results {
  explicit Results(const Settings& settings)
      : best_genome(settings.runs * settings.dimensions, -99),
        best_fitness(settings.runs, -99),
        generations(settings.runs, -99),
        bests(settings.runs * (settings.generations + 1), -99),
        means(bests.size(), -99),
        populations(2 * best_genome.size() * settings.population, -99),
        fitnesses(2 * settings.runs * settings.population, -99),
        parents(settings.method == Method::genetic ? fitnesses.size() : 0, -99),
        trials(parents.empty() ? populations.size() / 2 : 0, -99),
        donors(parents.empty() ? fitnesses.size() / 2 * 3 : 0, -99),
        controls(2 * donors.size(), -99) {}

  genetic::Outputs<Real> outputs() {
    return {best_genome, best_fitness, generations, bests,  means,  populations,
            fitnesses,   parents,      {},          trials, donors, controls};
  }

  /// The names of the outputs whose bits differ.
  [[nodiscard]] std::string differences(const Results& other) const {
    const auto name = [](const char* output, const auto& left, const auto& right) {
      return std::string(
          left.empty() || std::memcmp(left.data(), right.data(), left.size() * sizeof left[0]) == 0
              ? ""
              : output);
    };
    return name("best_genome ", best_genome, other.best_genome) +
           name("best_fitness ", best_fitness, other.best_fitness) +
           name("generations ", generations, other.generations) +
           name("bests ", bests, other.bests) + name("means ", means, other.means) +
           name("populations ", populations, other.populations) +
           name("fitnesses ", fitnesses, other.fitnesses) +
           name("parents ", parents, other.parents) + name("trials ", trials, other.trials) +
           name("donors ", donors, other.donors) + name("controls ", controls, other.controls) +
           (at_target == other.at_target ? "" : "at_target");
  }

  std::vector<Real> best_genome;
  std::vector<Real> best_fitness;
  std::vector<std::int32_t> generations;
  std::vector<Real> bests;
  std::vector<double> means;
  std::vector<Real> populations;
  std::vector<Real> fitnesses;
  std::vector<std::int32_t> parents;
  std::vector<Real> trials;
  std::vector<std::int32_t> donors;
  std::vector<Real> controls;
  std::size_t at_target = 0;
};

template <class Objective, class Real = typename Objective::Real>
Results<Real> on_cpu(const Objective& objective, const Settings& settings,
                     const CpuOptions& options = {1}, const std::vector<Real>& start = {},
                     RandomStream stream = test_stream) {
  Results<Real> results(settings);
  genetic::Optimiser<Objective> optimiser(settings, options);
  optimiser.run(objective, stream, results.outputs(), start);
  results.at_target = optimiser.runs_at_target();
  return results;
}

/// Calls `compare(objective, settings)` for sizes on each side of every kernel's edges.
template <class Compare>
void for_awkward_settings(const Compare& compare) {
  constexpr Crossover uniform = Crossover::uniform;
  constexpr Method differential = Method::differential_evolution;
  const std::vector<Settings> all{
      {.population = 1, .dimensions = 1, .generations = 5, .mutation_probability = 1},
      {.runs = 3, .generations = 0},
      {.runs = 5, .generations = 30, .target = 0.5, .elites = 1},
      {.population = 62, .dimensions = 32, .runs = 2, .generations = 300, .crossover = uniform},
      {.population = 31, .runs = 9, .generations = 600, .target = 0.6, .mutation_scale = 0.1},
      {.population = 33, .dimensions = 3, .generations = 9, .tournament = 1, .elites = 33},
      {.population = 256, .dimensions = 33, .generations = 6, .crossover = uniform, .elites = 5},
      {.population = 700, .dimensions = 2, .generations = 6, .tournament = 41, .elites = 2},
      {.population = 1100, .dimensions = 5, .runs = 34, .generations = 3, .target = 0.6},
      {.population = 2049, .runs = 3, .generations = 8, .target = 0.45, .elites = 3},
      {.population = 5000, .runs = 2, .generations = 9, .target = 0},
      {.population = 9001, .dimensions = 3, .generations = 4, .tournament = 35, .elites = 1},
      {.population = 3000, .dimensions = 17, .generations = 4, .elites = 700},
      {.population = 1200,
       .dimensions = 2,
       .generations = 4,
       .lower = {-1, 3},
       .upper = {4, 3},
       .mutation_probability = 1,
       .mutation_scale = 2},
      {.population = 67,
       .dimensions = 8001,
       .generations = 2,
       .crossover = uniform,
       .mutation_probability = 1,
       .elites = 2},
      {.population = 999, .dimensions = 130, .generations = 3, .mutation_probability = 1},
      {.population = 40,
       .dimensions = 2,
       .runs = 3,
       .generations = 40,
       .lower = {-1, -300},
       .mutation_probability = 1},
      {.population = 20, .runs = 7, .generations = 200, .target = 0.3, .patience = 4},
      {.population = 2100, .dimensions = 2, .runs = 5, .generations = 60, .patience = 1},
      {.population = 2100,
       .dimensions = 3,
       .runs = 4,
       .generations = 60,
       .target = 0.99,
       .patience = 2},
      {.population = 4, .dimensions = 1, .generations = 0, .method = differential},
      {.population = 4, .dimensions = 70, .runs = 3, .generations = 9, .method = differential},
      {.population = 100,
       .runs = 5,
       .generations = 90,
       .target = 0.7,
       .method = differential,
       .patience = 9},
      {.population = 2500, .dimensions = 33, .runs = 2, .generations = 5, .method = differential},
      {.population = 1999,
       .dimensions = 2,
       .runs = 3,
       .generations = 50,
       .method = differential,
       .patience = 2},
      {.population = 50,
       .dimensions = 3,
       .generations = 9,
       .lower = {-3e38},
       .upper = {3e38},
       .method = differential}};
  for (std::size_t index = 0; index < all.size(); ++index) {
    const auto function = static_cast<Function>(all[index].target ? 0 : index % 5);
    INFO("settings " << index);
    compare(StandardObjective<float>{function}, all[index]);
    compare(StandardObjective<double>{function}, all[index]);
    compare(Terraces{.cliff = index % 3 == 0 ? -5.1 : 2}, all[index]);
  }
}

}  // namespace twinbench::tests
