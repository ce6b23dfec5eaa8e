// From settings and spans to what the kernels take, refusing whatever cannot work.
#include <twinbench/genetic/detail/engine.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

namespace twinbench::genetic::detail {
namespace {

void require(bool holds, const char* setting, const char* fault) {
  if (!holds) {
    throw InvalidSetting(setting, fault);
  }
}

std::uint32_t within(const char* name, std::size_t value, std::size_t least, std::size_t most) {
  if (value < least || value > most) {
    throw InvalidSetting(name, " must be from " + std::to_string(least) + " to " +
                                   std::to_string(most) + ", not " + std::to_string(value));
  }
  return static_cast<std::uint32_t>(value);
}

/// The least `Real` that is no less than `value`.
template <class Real>
Real rounded_up(double value) {
  const auto nearest = static_cast<Real>(value);
  return nearest < value ? std::nextafter(nearest, std::numeric_limits<Real>::infinity()) : nearest;
}

std::uint64_t words_with(double probability) {
  return static_cast<std::uint64_t>(std::llround(probability * 0x1p32));
}

template <class Element>
Element* sized(const char* name, std::span<Element> array, std::size_t size) {
  if (!array.empty() && array.size() != size) {
    throw std::invalid_argument(std::string(name) + " must have " + std::to_string(size) +
                                " elements, not " + std::to_string(array.size()));
  }
  return array.empty() ? nullptr : array.data();
}

void require_sizes(const Settings& settings) {
  require(settings.lower.size() == 1 || settings.lower.size() == settings.dimensions, "lower",
          " must have one number, or one for each of the dimensions");
  require(settings.upper.size() == 1 || settings.upper.size() == settings.dimensions, "upper",
          " must have one number, or one for each of the dimensions");
}

}  // namespace

template <class Real>
std::vector<Real> bounds_of(const Settings& settings) {
  const std::size_t genes = within("dimensions", settings.dimensions, 1, max_dimensions);
  require_sizes(settings);
  std::vector<Real> bounds(2 * genes);
  for (std::size_t gene = 0; gene < genes; ++gene) {
    const double lower = settings.lower[gene % settings.lower.size()];
    const double upper = settings.upper[gene % settings.upper.size()];
    Real low = rounded_up<Real>(lower);
    Real high = -rounded_up<Real>(-upper);
    require(std::isfinite(low) && std::isfinite(static_cast<Real>(lower)), "lower",
            " must be finite in the genes' precision");
    require(std::isfinite(high) && std::isfinite(static_cast<Real>(upper)), "upper",
            " must be finite in the genes' precision");
    require(lower <= upper, "lower", " must not be above upper");
    if (low > high) {  // no number of this precision lies between them
      low = high = static_cast<Real>(lower);
    }
    bounds[gene] = low;
    bounds[genes + gene] = high;
  }
  return bounds;
}

std::vector<double> mutation_scales_of(const Settings& settings) {
  if (!settings.mutation_scales.empty()) {
    require(settings.mutation_scales.size() == 1 ||
                settings.mutation_scales.size() == settings.dimensions,
            "mutation_scales", " must have one number, or one for each of the dimensions");
    return settings.mutation_scales;
  }
  if (settings.mutation_scale) {
    return {*settings.mutation_scale};
  }
  require_sizes(settings);
  std::vector<double> scales(std::max(settings.lower.size(), settings.upper.size()));
  for (std::size_t gene = 0; gene < scales.size(); ++gene) {
    const double radius = settings.upper[gene % settings.upper.size()] / 2 -
                          settings.lower[gene % settings.lower.size()] / 2;
    // Bounds that cannot work are refused under their own names.
    scales[gene] = radius > 0 && std::isfinite(radius) ? 2 * usual_mutation_share * radius : 0;
  }
  scales.resize(std::ranges::count(scales, scales[0]) == std::ssize(scales) ? 1 : scales.size());
  return scales;
}

template <class Real>
std::vector<Real> gene_table_of(const Settings& settings) {
  std::vector<Real> table = bounds_of<Real>(settings);
  const std::vector<double> scales = mutation_scales_of(settings);
  if (scales.size() > 1) {
    std::ranges::transform(scales, std::back_inserter(table),
                           [](double scale) { return static_cast<Real>(scale); });
  }
  table.resize(3 * settings.dimensions + widest, 1);
  return table;
}

template <class Real>
Settings with_target_fitness(Settings settings, CostForm form) {
  if (!settings.target_cost) {
    return settings;
  }
  const double cost = *std::exchange(settings.target_cost, std::nullopt);
  require(form != CostForm::none, "target_cost",
          " needs an objective that has a cost; give target");
  require(!std::isnan(cost), "target_cost", " must not be NaN");
  constexpr double finest = 16 * std::numeric_limits<Real>::epsilon();
  require(form == CostForm::negated || cost >= finest, "target_cost",
          " is too small to show in the fitness 1 / (1 + cost) in this precision");
  const double fitness = form == CostForm::negated ? -cost : 1 / (1 + cost);
  require(settings.target.value_or(fitness) == fitness, "target_cost",
          " and target disagree; give one");
  settings.target = fitness;
  return settings;
}

template <class Real>
Plan<Real> plan_of(const Settings& settings) {
  Plan<Real> plan{};
  plan.is_differential = settings.method == Method::differential_evolution;
  constexpr std::size_t own_and_donors = 4;
  plan.population = within("population", settings.population,
                           plan.is_differential ? own_and_donors : 1, max_population);
  plan.patience = within("patience", settings.patience, 0, max_generations);
  plan.dimensions = within("dimensions", settings.dimensions, 1, max_dimensions);
  plan.runs = within("runs", settings.runs, 1, max_runs);
  plan.generations = within("generations", settings.generations, 0, max_generations);
  plan.tournament = within("tournament", settings.tournament, 1, max_tournament);
  plan.elites =
      plan.is_differential ? 0 : within("elites", settings.elites, 0, settings.population);
  require(static_cast<double>(plan.runs) * plan.population * plan.dimensions < 0x1p56, "population",
          ", dimensions and runs make more genes than any memory holds");
  plan.tiles = divide_up(plan.population, tile_size);
  plan.groups = divide_up(plan.population, group_size);

  const double copy = settings.copy_probability;
  const double mutation = settings.mutation_probability;
  require(copy >= 0 && copy <= 1, "copy_probability", " must be from 0 to 1");
  require(mutation >= 0 && mutation <= 1, "mutation_probability", " must be from 0 to 1");
  plan.copy_below = words_with(copy);
  plan.mutate_below = words_with(copy + (1 - copy) * mutation);
  plan.uniform = settings.crossover == Crossover::uniform;
  const std::vector<double> scales = mutation_scales_of(settings);
  for (const double scale : scales) {
    require(scale >= 0 && std::isfinite(static_cast<Real>(scale)),
            settings.mutation_scales.empty() ? "mutation_scale" : "mutation_scales",
            " must be finite in the genes' precision, and not negative");
  }
  plan.mutation_scale = scales.size() > 1 ? 1 : static_cast<Real>(scales[0]);
  require(!std::isnan(settings.target.value_or(0)), "target", " must not be NaN");
  plan.target =
      settings.target ? key_of(rounded_up<Real>(*settings.target)) : unreachable_key<Real>;
  return plan;
}

template <class Real>
Arrays<Real> arrays_of(const Plan<Real>& plan, const Outputs<Real>& outputs,
                       std::span<const Real> start) {
  const std::size_t runs = plan.runs;
  const std::size_t individuals = runs * plan.population;
  const std::size_t trials = plan.is_differential ? individuals : 0;
  const std::size_t entries = runs * (plan.generations + 1);
  return {sized("start", start, individuals * plan.dimensions),
          sized("best_genome", outputs.best_genome, runs * plan.dimensions),
          sized("best_fitness", outputs.best_fitness, runs),
          sized("generations", outputs.generations, runs),
          sized("generation_best", outputs.generation_best, entries),
          sized("generation_mean", outputs.generation_mean, entries),
          sized("populations", outputs.populations, 2 * individuals * plan.dimensions),
          sized("fitnesses", outputs.fitnesses, 2 * individuals),
          sized("parents", outputs.parents, plan.is_differential ? 0 : 2 * individuals),
          sized("best_cost", outputs.best_cost, runs),
          sized("trials", outputs.trials, trials * plan.dimensions),
          sized("donors", outputs.donors, 3 * trials),
          sized("controls", outputs.controls, 6 * trials)};
}

template std::vector<float> bounds_of(const Settings&);
template std::vector<double> bounds_of(const Settings&);
template std::vector<float> gene_table_of(const Settings&);
template std::vector<double> gene_table_of(const Settings&);
template Settings with_target_fitness<float>(Settings, CostForm);
template Settings with_target_fitness<double>(Settings, CostForm);
template Plan<float> plan_of(const Settings&);
template Plan<double> plan_of(const Settings&);
template Arrays<float> arrays_of(const Plan<float>&, const Outputs<float>&, std::span<const float>);
template Arrays<double> arrays_of(const Plan<double>&, const Outputs<double>&,
                                  std::span<const double>);

}  // namespace twinbench::genetic::detail
