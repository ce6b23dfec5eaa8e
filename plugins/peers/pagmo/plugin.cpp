#include <twinbench/genetic/detail/definition.hpp>

#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

#include <algorithm>
#include <random>

#include "../../genetic/functions.hpp"

namespace twinbench::peers {
namespace {

/// Keeps a run's history. sga evaluates one whole generation after another.
struct RunHistory {
  std::size_t population;
  std::span<double> bests;
  std::span<double> means;
  std::size_t evaluations = 0;

  void add(double fitness) {
    const std::size_t generation = evaluations / population;
    const bool first = evaluations++ % population == 0;
    bests[generation] = first ? fitness : std::max(bests[generation], fitness);
    means[generation] = (first ? 0 : means[generation]) + fitness / static_cast<double>(population);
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
    history->add(value);
    return {-value};
  }

  [[nodiscard]] auto get_bounds() const { return bounds; }
};

class Sga {
 public:
  explicit Sga(const sdk::Setup& setup) : settings_(genetic::detail::settings_of(setup)) {
    if (setup.text("precision") != "double") {
      throw sdk::Declined("it works only in double");
    }
    if (setup.boolean("keep_populations") || settings_.elites > 0 || settings_.target) {
      throw sdk::Declined(
          "it has its own operators, and takes no keep_populations, elites or target");
    }
    if (settings_.population < std::max<std::size_t>(settings_.tournament, 2)) {
      throw sdk::Declined("it needs a population of at least 2, and of at least `tournament`");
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
    for (std::size_t run = 0; run < settings_.runs; ++run) {
      RunHistory history{settings_.population,
                         call.output<double>("generation_best").subspan(run * entries, entries),
                         call.output<double>("generation_mean").subspan(run * entries, entries)};
      objective_.history = &history;
      pagmo::population first(pagmo::problem(objective_), settings_.population,
                              static_cast<unsigned>(seeds()));
      const pagmo::population last =
          algorithm(static_cast<unsigned>(seeds())).evolve(std::move(first));
      std::ranges::copy(last.champion_x(),
                        &call.output<double>("best_genome")[run * settings_.dimensions]);
      call.output<double>("best_fitness")[run] = -last.champion_f()[0];
      call.output<std::int32_t>("generations")[run] =
          static_cast<std::int32_t>(history.evaluations / settings_.population - 1);
    }
  }

 private:
  /// The nearest that its operators come to ours. Its mutations are by the gene, and in proportion
  /// to the gene's range.
  [[nodiscard]] pagmo::sga algorithm(unsigned seed) const {
    constexpr double unused_index = 1;
    const bool uniform = settings_.crossover == genetic::Crossover::uniform;
    const double crossed = 1 - settings_.copy_probability;
    const double range = settings_.upper[0] - settings_.lower[0];
    return {static_cast<unsigned>(settings_.generations),
            uniform ? crossed / 2 : crossed,
            unused_index,
            crossed * settings_.mutation_probability / static_cast<double>(settings_.dimensions),
            settings_.mutation_scale < range ? settings_.mutation_scale / range : 1,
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
       .summary = "pagmo's sga on one thread: its own operators, so throughput and validity only",
       .other_work = true,
       .steps = twinbench::sdk::steps<twinbench::peers::Sga>()});
}
