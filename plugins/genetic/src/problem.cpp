#include "problem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks.hpp"

namespace twinbench::genetic::detail {
namespace {

/// The default with a target: over four times what the other defaults need to reach 0.999.
constexpr std::size_t patient_generations = 20'000;

std::vector<sdk::Parameter> parameters_of(const Definition& definition) {
  const Settings& given = definition.defaults;
  const auto count = [](const char* name, std::size_t value, std::size_t least, std::size_t most,
                        const char* help) {
    return sdk::integer(name, static_cast<std::int64_t>(value), help)
        .range(static_cast<double>(least), static_cast<double>(most));
  };
  std::vector<sdk::Parameter> parameters = definition.parameters;
  const auto add = [&](sdk::Parameter parameter) { parameters.push_back(std::move(parameter)); };
  add(count("population", given.population, 1, max_population, "in each run").size());
  add(count("dimensions", given.dimensions, definition.fixed_dimensions ? given.dimensions : 1,
            definition.fixed_dimensions ? given.dimensions : max_dimensions, "genes in a genome"));
  add(count("runs", given.runs, 1, max_runs, "independent runs in one call").size());
  add(definition.objective.parameter("double", "of genes and fitnesses"));
  add(sdk::integer("generations", sdk::no_default,
                   "the most to breed: " + std::to_string(given.generations) + ", or " +
                       std::to_string(std::max(given.generations, patient_generations)) +
                       " with a target")
          .range(0, max_generations));
  add(sdk::real("target", given.target, "a run stops once its best fitness reaches this"));
  add(sdk::vector("lower", given.lower, "the least of each gene"));
  add(sdk::vector("upper", given.upper, "the most of each gene"));
  add(count("tournament", given.tournament, 1, max_tournament, "draws, of which the fittest wins"));
  add(sdk::real("copy_probability", given.copy_probability, "that a child is its first parent")
          .range(0, 1));
  add(sdk::choice("crossover", given.crossover == Crossover::uniform ? "uniform" : "one_point",
                  {"one_point", "uniform"}, "how any other child mixes its parents' genes"));
  add(sdk::real("mutation_probability", given.mutation_probability,
                "that one gene of such a child then gains a normal")
          .range(0, 1));
  add(sdk::real("mutation_scale", given.mutation_scale, "that normal's standard deviation"));
  add(count("elites", given.elites, 0, max_population, "the fittest, which are kept unchanged"));
  add(sdk::boolean("keep_populations", false,
                   "outputs the last two generations, from which the operators are checked"));
  return parameters;
}

void resolve(const Definition& definition, const sdk::Resolution& point) {
  const Settings settings = settings_of(point);
  point.set_default("generations",
                    static_cast<std::int64_t>(std::max(definition.defaults.generations,
                                                       settings.target ? patient_generations : 0)));
  for (const std::string name : {"lower", "upper"}) {
    for (const double bound : point.vector(name)) {
      if (std::abs(bound) > definition.largest_gene) {
        throw sdk::InvalidParameter(name, fmt::format("{} must be within {:g} of 0, not {:g}", name,
                                                      definition.largest_gene, bound));
      }
    }
  }
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    try {
      plan_of<Real>(settings);
      bounds_of<Real>(settings);
    } catch (const InvalidSetting& refusal) {
      throw sdk::InvalidParameter(refusal.setting, refusal.what());
    }
    definition.objective.in<Real>().make(plugins::Values(point));
  });
}

void prepare(const sdk::Preparation& point) {
  const std::int64_t runs = point.integer("runs");
  const std::int64_t population = point.integer("population");
  const std::int64_t dimensions = point.integer("dimensions");
  const std::int64_t entries = point.integer("generations") + 1;
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    point.add_output<Real>("best_genome", {runs, dimensions});
    point.add_output<Real>("best_fitness", {runs});
    point.add_output<std::int32_t>("generations", {runs});
    point.add_output<Real>("generation_best", {runs, entries});
    point.add_output<double>("generation_mean", {runs, entries});
    if (point.boolean("keep_populations")) {
      point.add_output<Real>("populations", {runs, 2, population, dimensions});
      point.add_output<Real>("fitnesses", {runs, 2, population});
      point.add_output<std::int32_t>("parents", {runs, population, 2});
    }
  });
  point.set_work(static_cast<double>(runs * population) * static_cast<double>(entries),
                 "individuals");
}

std::vector<sdk::Item> items(std::initializer_list<std::pair<const char*, const char*>> listed) {
  std::vector<sdk::Item> result;
  for (const auto& [name, help] : listed) {
    result.push_back({name, help});
  }
  return result;
}

}  // namespace

sdk::Problem make_problem(const std::shared_ptr<const Definition>& definition) {
  return {
      .name = definition->name,
      .summary = definition->summary,
      .revision = definition->revision,
      .parameters = parameters_of(*definition),
      .outputs = items(
          {{"best_genome", "the fittest of any generation: [runs][dimensions] in `precision`"},
           {"best_fitness", "of that genome: [runs]"},
           {"generations", "the number of each run's last, where the first is 0: int32[runs]"},
           {"generation_best", "NaN after a run's last: [runs][generations + 1]"},
           {"generation_mean", "of the fitnesses that are not NaN: float64[runs][generations + 1]"},
           {"populations", "if kept, the last two generations: [runs][2][population][dimensions]"},
           {"fitnesses", "of those: [runs][2][population]"},
           {"parents", "of the last, with -1 as an elite's second: int32[runs][population][2]"}}),
      .checks = items(
          {{"bounds", "every gene returned is a number within its bounds"},
           {"fitness", "every fitness returned is its genome's, in units of the tolerance"},
           {"history", "the bests and means agree with one another, and with the populations"},
           {"stop", "a run ends at the first generation to reach the target, or at the last"},
           {"lineage", "this and the rest need keep_populations: a child follows from its parents"},
           {"elites", "they are the fittest, and unchanged"},
           {"selection", "the winners' ranks and places, in standard scores like the rest"},
           {"copies", "the share of children that are their first parent"},
           {"crossover", "the share that take each gene from their second parent"},
           {"mutations", "the share that mutate, and in which gene"},
           {"mutation_sizes", "they are normal, with the right scale"},
           {"fresh_mutations", "they repeat neither one another nor the generation before"},
           {"start", "with at most 1 generation and no target: generation 0 is uniform"}}),
      .metrics = items({{"best_fitness", "the median over the runs"},
                        {"generations", "the median number bred"}}),
      .random = true,
      .resolve = [definition](const sdk::Resolution& point) { resolve(*definition, point); },
      .prepare = prepare,
      .check = [definition](const sdk::Checking& point) { check(*definition, point); }};
}

}  // namespace twinbench::genetic::detail
