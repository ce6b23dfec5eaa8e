#include <twinbench/genetic/detail/definition.hpp>

#include <pagmo/algorithms/sade.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

#include <algorithm>
#include <cmath>
#include <random>

#include "../../genetic/functions.hpp"

namespace twinbench::peers {
namespace {

/// pagmo's algorithms take no target, so the objective ends them with this.
struct TargetReached {};

/// Keeps a run's history. Both algorithms evaluate one whole generation after another.
struct RunHistory {
  std::size_t population;
  double target;
  std::span<double> bests;
  std::span<double> means;
  std::span<double> best_genome;
  double best = -HUGE_VAL;
  std::size_t evaluations = 0;

  void add(const pagmo::vector_double& genome, double fitness) {
    const std::size_t generation = evaluations / population;
    const bool first = evaluations++ % population == 0;
    bests[generation] = first ? fitness : std::max(bests[generation], fitness);
    means[generation] = (first ? 0 : means[generation]) + fitness / static_cast<double>(population);
    if (fitness > best) {
      best = fitness;
      std::ranges::copy(genome, best_genome.begin());
    }
    if (best >= target && evaluations % population == 0) {
      throw TargetReached{};
    }
  }
};

/// Our own scalar code for the objective, negated since pagmo minimises.
struct Objective {
  genetic::StandardObjective<double> objective{};
  decltype(genetic::detail::Kernels<double>::Cpu::evaluate) evaluate = nullptr;
  std::pair<pagmo::vector_double, pagmo::vector_double> bounds{};
  RunHistory* history = nullptr;

  [[nodiscard]] pagmo::vector_double fitness(const pagmo::vector_double& genome) const {
    const double value = evaluate(&objective, genome.data(), genome.size());
    history->add(genome, value);
    return {-value};
  }

  [[nodiscard]] auto get_bounds() const { return bounds; }
};

/// `sga` for our genetic algorithm, and `sade` for differential evolution.
class Pagmo {
 public:
  explicit Pagmo(const sdk::Setup& setup) : settings_(genetic::detail::settings_of(setup)) {
    if (setup.text("precision") != "double") {
      throw sdk::Declined("it works only in double");
    }
    if (setup.boolean("keep_populations") || settings_.elites > 0) {
      throw sdk::Declined("it has its own operators, and takes no keep_populations or elites");
    }
    const std::size_t fewest = is_genetic() ? std::max<std::size_t>(settings_.tournament, 2) : 7;
    if (settings_.population < fewest) {
      throw sdk::Declined("it needs a population of at least " + std::to_string(fewest));
    }
    const std::vector<double> bounds = genetic::detail::bounds_of<double>(settings_);
    const auto middle = bounds.begin() + std::ssize(bounds) / 2;
    objective_ = {
        {genetic::detail::function_of(setup)},
        genetic::detail::cpu_kernels<genetic::detail::Kernels<double>,
                                     genetic::StandardObjective<double>>(default_instruction_set())
            .evaluate,
        {{bounds.begin(), middle}, {middle, bounds.end()}}};
  }

  void run(const sdk::Call& call) {
    const std::size_t entries = settings_.generations + 1;
    std::mt19937_64 seeds(call.seed());
    std::size_t short_runs = 0;
    for (std::size_t run = 0; run < settings_.runs; ++run) {
      const auto row = [&](const char* name, std::size_t size) {
        return call.output<double>(name).subspan(run * size, size);
      };
      RunHistory history{settings_.population, settings_.target.value_or(HUGE_VAL),
                         row("generation_best", entries), row("generation_mean", entries),
                         row("best_genome", settings_.dimensions)};
      objective_.history = &history;
      short_runs += evolve(seeds) || !settings_.target ? 0 : 1;
      const std::size_t made = history.evaluations / settings_.population;
      std::ranges::fill(history.bests.subspan(made), NAN);
      std::ranges::fill(history.means.subspan(made), NAN);
      call.output<double>("best_fitness")[run] = history.best;
      call.output<std::int32_t>("generations")[run] = static_cast<std::int32_t>(made - 1);
    }
    if (short_runs > 0) {
      call.report_unconverged(std::to_string(short_runs) + " of " + std::to_string(settings_.runs) +
                              " runs did not reach the target");
    }
  }

 private:
  [[nodiscard]] bool is_genetic() const { return settings_.method == genetic::Method::genetic; }

  /// True if it has reached the target.
  bool evolve(std::mt19937_64& seeds) const try {
    pagmo::population first(pagmo::problem(objective_), settings_.population,
                            static_cast<unsigned>(seeds()));
    const auto seed = static_cast<unsigned>(seeds());
    is_genetic() ? sga(seed).evolve(std::move(first)) : sade(seed).evolve(std::move(first));
    return false;
  } catch (const TargetReached&) {
    return true;
  }

  /// At its defaults, which are jDE with rand/1/exp, but with no stop of its own.
  [[nodiscard]] pagmo::sade sade(unsigned seed) const {
    return {static_cast<unsigned>(settings_.generations), 2, 1, 0, 0, false, seed};
  }

  /// The nearest that its operators come to ours. Its mutations are by the gene, and in proportion
  /// to the gene's range.
  [[nodiscard]] pagmo::sga sga(unsigned seed) const {
    constexpr double unused_index = 1;
    const bool uniform = settings_.crossover == genetic::Crossover::uniform;
    const double crossed = 1 - settings_.copy_probability;
    const double range = settings_.upper[0] - settings_.lower[0];
    const double scale = genetic::detail::mutation_scales_of(settings_)[0];
    return {static_cast<unsigned>(settings_.generations),
            uniform ? crossed / 2 : crossed,
            unused_index,
            crossed * settings_.mutation_probability / static_cast<double>(settings_.dimensions),
            scale < range ? scale / range : 1,
            static_cast<unsigned>(settings_.tournament),
            uniform ? "binomial" : "single",
            "gaussian",
            "tournament",
            seed};
  }

  genetic::Settings settings_;
  Objective objective_;
};

}  // namespace
}  // namespace twinbench::peers

TWINBENCH_PLUGIN(plugin, "pagmo", TWINBENCH_VERSION) {
  plugin.add_implementation(
      {.problem = "genetic",
       .name = "pagmo",
       .summary = "pagmo's sga, or its sade for differential evolution, on one thread",
       .other_work = true,
       .steps = twinbench::sdk::steps<twinbench::peers::Pagmo>(),
       .knows = {"method"}});
}
