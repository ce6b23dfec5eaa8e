#include "problem.hpp"

#include <twinbench/sdk/csv.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "checks.hpp"

namespace twinbench::genetic::detail {
namespace {

/// How often the optimiser's default answers have changed, whatever the objective.
constexpr std::int32_t optimiser_revisions = 1;

constexpr std::size_t most_rows = std::size_t{1} << 24;

/// The default with a target.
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
  const auto add_unless_hidden = [&](sdk::Parameter parameter) {
    if (!declares(definition.parameters, parameter.name)) {
      add(std::move(parameter));
    }
  };
  if (!definition.columns.empty()) {
    add(sdk::file("data", fmt::format("a CSV file with the columns {}",
                                      fmt::join(definition.columns, ", "))));
  }
  add_unless_hidden(
      sdk::choice("method", given.method == Method::genetic ? "genetic" : "differential_evolution",
                  {"genetic", "differential_evolution"},
                  "the second needs no tuning, and reads nothing from tournament to elites")
          .opt_in());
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
  if (definition.cost_form != CostForm::none) {
    add_unless_hidden(
        sdk::real("target_cost", sdk::no_default, "or once its best cost falls to this"));
  }
  add_unless_hidden(count("patience", given.patience, 0, max_generations,
                          "unless 0, a run stops after this many generations without a new best")
                        .opt_in());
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
  add(sdk::real("mutation_scale", sdk::no_default,
                "that normal's standard deviation; by default 0.001 of the gene's width"));
  add_unless_hidden(
      sdk::vector("mutation_scales", sdk::no_default, "or one for each gene").opt_in());
  add(count("elites", given.elites, 0, max_population, "the fittest, which are kept unchanged"));
  add(sdk::boolean("keep_populations", false,
                   "outputs the last two generations, from which the operators are checked"));
  return parameters;
}

/// By column.
std::vector<std::vector<double>> data_of(const Definition& definition,
                                         const sdk::Arguments& point) {
  if (!point.has("data")) {
    const auto& usual = definition.usual_data;
    if (usual.size() != definition.columns.size() ||
        std::ranges::any_of(usual,
                            [&](const auto& column) { return column.size() != usual[0].size(); })) {
      throw sdk::InvalidParameter("data", "give data, a CSV file");
    }
    return usual;
  }
  try {
    const std::string path(point.text("data"));
    const sdk::CsvTable table(path, definition.columns);
    if (table.rows() > most_rows) {
      throw sdk::CsvError(path, 0, "it has more than 2^24 rows");
    }
    std::vector<std::vector<double>> columns;
    columns.reserve(definition.columns.size());
    for (const std::string& name : definition.columns) {
      columns.push_back(table.numbers(name));
    }
    return columns;
  } catch (const sdk::CsvError& error) {
    throw sdk::InvalidParameter("data", error.what());
  }
}

/// Whatever the spec leaves open becomes a plain `target`, and a `mutation_scale` where that can
/// stand for all genes, so that any implementation can read them.
template <class Real>
void resolve_settings(const Definition& definition, const sdk::Resolution& point) {
  Settings settings = settings_of(point, definition.parameters);
  if (settings.mutation_scale && !settings.mutation_scales.empty()) {
    throw InvalidSetting("mutation_scales", " replaces mutation_scale; give one of them");
  }
  if (!settings.target && !settings.target_cost) {
    settings.target_cost = definition.defaults.target_cost;
  }
  if (settings.target_cost) {
    settings = with_target_fitness<Real>(std::move(settings), definition.cost_form);
    point.set_default("target", settings.target.value());
  }
  point.set_default("generations",
                    static_cast<std::int64_t>(std::max(definition.defaults.generations,
                                                       settings.target ? patient_generations : 0)));
  bounds_of<Real>(settings);
  plan_of<Real>(settings);
  Settings usual = settings;
  usual.mutation_scale = definition.defaults.mutation_scale;
  usual.mutation_scales = definition.defaults.mutation_scales;
  if (const std::vector<double> scales = mutation_scales_of(usual);
      scales.size() == 1 && settings.mutation_scales.empty()) {
    point.set_default("mutation_scale", scales[0]);
  } else if (scales.size() > 1 && !settings.mutation_scale &&
             !declares(definition.parameters, "mutation_scales")) {
    point.set_default("mutation_scales", scales);
  }
}

void resolve(const Definition& definition, const sdk::Resolution& point) {
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    try {
      resolve_settings<Real>(definition, point);
    } catch (const InvalidSetting& refusal) {
      throw sdk::InvalidParameter(refusal.setting, refusal.what());
    }
    definition.objective.in<Real>().make(plugins::Values(point));
  });
  if (!definition.columns.empty()) {
    data_of(definition, point);
  }
}

template <class Real>
void add_data(const Definition& definition, const sdk::Preparation& point) {
  const std::vector<std::vector<double>> columns = data_of(definition, point);
  auto next = point.add_input<Real>("data", {std::ssize(columns), std::ssize(columns[0])}).begin();
  for (const std::vector<double>& column : columns) {
    next = std::ranges::transform(column, next, [](double value) {
             return static_cast<Real>(value);
           }).out;
  }
}

void prepare(const Definition& definition, const sdk::Preparation& point) {
  const bool is_differential = settings_of(point, definition.parameters).method != Method::genetic;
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
    }
    if (point.boolean("keep_populations") && is_differential) {
      point.add_output<Real>("trials", {runs, population, dimensions});
      point.add_output<std::int32_t>("donors", {runs, population, 3});
      point.add_output<Real>("controls", {runs, population, 3, 2});
    } else if (point.boolean("keep_populations")) {
      point.add_output<std::int32_t>("parents", {runs, population, 2});
    }
    if (definition.cost_form == CostForm::negated) {
      point.add_output<Real>("best_cost", {runs});
    }
    if (!definition.columns.empty()) {
      add_data<Real>(definition, point);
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
      .revision = definition->revision + optimiser_revisions,
      .parameters = parameters_of(*definition),
      .inputs = definition->columns.empty() ? items({})
                                            : items({{"data", "[columns][rows] in `precision`"}}),
      .outputs = items(
          {{"best_genome", "the fittest of any generation: [runs][dimensions] in `precision`"},
           {"best_fitness", "of that genome: [runs]"},
           {"generations", "the number of each run's last, where the first is 0: int32[runs]"},
           {"generation_best", "NaN after a run's last: [runs][generations + 1]"},
           {"generation_mean", "of the fitnesses that are not NaN: float64[runs][generations + 1]"},
           {"populations", "if kept, the last two generations: [runs][2][population][dimensions]"},
           {"fitnesses", "of those: [runs][2][population]"},
           {"parents", "of the last, with -1 as an elite's second: int32[runs][population][2]"},
           {"trials", "in its place, of differential evolution: [runs][population][dimensions]"},
           {"donors", "of each trial, as a + weight (b - c): int32[runs][population][3]"},
           {"controls",
            "weight and rate before, of the trial, and after: [runs][population][3][2]"},
           {"best_cost",
            "if the objective has only a cost, the negative of best_fitness: [runs]"}}),
      .checks = items(
          {{"bounds", "every gene returned is a number within its bounds"},
           {"fitness", "every fitness returned is its genome's, in units of the tolerance"},
           {"history", "the bests and means agree with one another, and with the populations"},
           {"stop",
            "a run ends at the first generation to reach the target, lose patience, or be the "
            "last"},
           {"lineage", "this and the rest need keep_populations: a child follows from its parents"},
           {"elites", "they are the fittest, and unchanged"},
           {"selection", "the winners' ranks and places, in standard scores like the rest"},
           {"copies", "the share of children that are their first parent"},
           {"crossover", "the share that take each gene from their second parent"},
           {"mutations", "the share that mutate, and in which gene"},
           {"mutation_sizes", "they are normal, with the right scale"},
           {"fresh_mutations", "they repeat neither one another nor the generation before"},
           {"survival",
            "in differential evolution, the fitter of an individual and its trial stays"},
           {"donors", "they are spread evenly, and differ between runs"},
           {"adaptation", "a tenth of the weights and of the rates are drawn anew, and evenly"},
           {"start", "with at most 1 generation and no target: generation 0 is uniform"}}),
      .metrics =
          items({{"best_fitness", "the median over the runs"},
                 {"generations", "the median number bred"},
                 {"best_cost", "the median over the runs, if the objective has a cost"},
                 {"runs_at_target", "how many reached it"},
                 {"share_at_target", "and their share"},
                 {"evaluations_so_far", "at some generations"},
                 {"cost_so_far",
                  "the median of the best cost up to each, or of the negative of the fitness"}}),
      .random = true,
      .resolve = [definition](const sdk::Resolution& point) { resolve(*definition, point); },
      .prepare = [definition](const sdk::Preparation& point) { prepare(*definition, point); },
      .check = [definition](const sdk::Checking& point) { check(*definition, point); }};
}

}  // namespace twinbench::genetic::detail
