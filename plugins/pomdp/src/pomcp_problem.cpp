// The question of POMCP: its parameters, its oracle and its checks.
#include <algorithm>

#include "declarations.hpp"
#include "pomcp_checks.hpp"

namespace twinbench::pomdp::detail {
namespace {

/// How often the solver's default answers have changed, whatever the model.
constexpr std::int32_t solver_revisions = 1;

/// Enough to test the law of the episodes, and small beside the time that they take.
std::int64_t usual_traces(const sdk::Arguments& point) {
  constexpr std::int64_t moves_in_all = 1 << 20;
  const auto values = static_cast<std::int64_t>(plugins::value_count(point));
  return std::clamp<std::int64_t>(moves_in_all / values / point.integer("horizon"), 1,
                                  point.integer("episodes"));
}

std::vector<Job<Outline>> outlines_of(const sdk::Arguments& point, const ModelSet& models) {
  std::vector<Job<Outline>> jobs;
  for (std::size_t index = 0; index < plugins::value_count(point); ++index) {
    const Values values(point, index);
    const Facts facts = models.facts(values);
    jobs.push_back({facts.outline, search_of(values, facts)});
  }
  return jobs;
}

void resolve_pomcp(const sdk::Resolution& point, const ModelSet& models,
                   const std::vector<sdk::Parameter>& parameters) {
  plugins::check_batch(point, parameters);
  if (models.resolve != nullptr) {
    models.resolve(point);
  }
  const Facts facts = models.facts(Values(point));
  point.set_default("exploration", facts.exploration);
  point.set_default("rollout", facts.outline.has_knowledge ? "informed" : "random");
  if (point.has("rollout") && point.text("rollout") == "informed" && !facts.outline.has_knowledge) {
    throw sdk::InvalidParameter(
        "rollout",
        "this model has no preferred_actions, rollout_action or leaf_value to inform it");
  }
  if (!point.has("vary") || point.text("vary") != "simulations") {
    point.set_default(
        "parallel_simulations",
        std::int64_t{usual_parallel_simulations(static_cast<int>(point.integer("simulations")))});
  }
  point.set_default("traces", usual_traces(point));
  if (point.has("traces") && point.integer("traces") > point.integer("episodes")) {
    throw sdk::InvalidParameter("traces", "there cannot be more traces than episodes");
  }
  make_plan(outlines_of(point, models), batch_of(point));
}

std::string oracle_name(std::size_t job) {
  return "expected_" + std::to_string(job);
}

void prepare_pomcp(const sdk::Preparation& point, const ModelSet& models) {
  const Batch batch = batch_of(point);
  const std::size_t jobs = plugins::value_count(point);
  int actions = 0;
  for (std::size_t job = 0; job < jobs; ++job) {
    const Facts facts = models.facts(Values(point, job));
    actions = std::max(actions, facts.outline.actions);
    if (point.needs_oracle() && is_tested(job, jobs)) {
      add_expectation(point, oracle_name(job), expect_pomcp(facts, batch.horizon));
    }
  }
  const auto values = static_cast<std::int64_t>(jobs);
  point.add_output<float>("returns", {values, batch.episodes});
  point.add_output<std::int32_t>("moves", {values, batch.episodes});
  point.add_output<std::int32_t>("lost_beliefs", {values, batch.episodes});
  point.add_output<std::int32_t>("actions", {values, batch.traces, batch.horizon});
  point.add_output<std::int32_t>("observations", {values, batch.traces, batch.horizon});
  point.add_output<float>("rewards", {values, batch.traces, batch.horizon});
  point.add_output<std::int32_t>("root_visits", {values, batch.traces, actions});
  point.add_output<float>("root_values", {values, batch.traces, actions});
  point.add_output<std::int32_t>("nodes", {values, batch.traces});
  if (models.add_inputs != nullptr) {
    models.add_inputs(point);
  }
}

/// The outputs of a call or of a check, as `convert` gives them.
template <class Target, class View, class Convert>
Target named_outputs(const View& view, const Convert& convert) {
  const auto reals = [&](const char* name) { return convert(view.template output<float>(name)); };
  const auto counts = [&](const char* name) {
    return convert(view.template output<std::int32_t>(name));
  };
  return {reals("returns"),      counts("moves"),        counts("lost_beliefs"),
          counts("actions"),     counts("observations"), reals("rewards"),
          counts("root_visits"), reals("root_values"),   counts("nodes")};
}

/// For a model that has no exact law: plays a value's first episodes again with the plain solver,
/// as many as take about a second in all, or one if that takes under half a minute.
void compare_with_plain(const sdk::Checking& point, const ModelSet& models, std::size_t job,
                        const Search& search, PomcpJudge& judge) {
  Batch batch = batch_of(point);
  const auto tested =
      static_cast<double>(std::min(plugins::value_count(point), most_tested_values));
  const double steps = tested * batch.horizon * search.simulations * search.depth;
  if (steps <= 1e9) {
    batch.traces = static_cast<std::uint32_t>(std::clamp<double>(3e7 / steps, 1, batch.traces));
    batch.episodes = batch.traces;
    judge.compare(job, models.play_plainly(Values(point, job), search, batch, {point.seed()}));
  }
}

void check_pomcp(const sdk::Checking& point, const ModelSet& models) {
  const Batch batch = batch_of(point);
  const std::size_t jobs = plugins::value_count(point);
  const auto results = named_outputs<ResultSpans>(point, [](auto array) { return array; });
  PomcpJudge judge(results, batch, jobs);
  std::vector<std::pair<std::string, std::vector<double>>> metrics;
  double simulations = 0;
  double moves = 0;
  for (std::size_t job = 0; job < jobs; ++job) {
    std::size_t column = 0;
    const auto add_metric = [&](const char* name, double value) {
      metrics.resize(std::max(metrics.size(), column + 1), {name, {}});
      metrics[column++].second.push_back(value);
    };
    const Values values(point, job);
    const Facts facts = models.facts(values);
    const Search search = search_of(values, facts);
    const std::optional<Regret> regret =
        judge.add(job, facts, search,
                  is_tested(job, jobs) ? read_expectation(point, oracle_name(job)) : Expectation{});
    if (!models.has_laws && is_tested(job, jobs)) {
      compare_with_plain(point, models, job, search, judge);
    }
    const Totals totals = judge.totals(job);
    double lost = 0;
    for (const int count : results.lost_beliefs.subspan(job * batch.episodes, batch.episodes)) {
      lost += count;
    }
    add_metric("mean_return", totals.mean(batch.episodes));
    add_metric("standard_error", totals.standard_error(batch.episodes));
    add_metric("mean_moves", totals.steps / batch.episodes);
    add_metric("lost_beliefs", lost / batch.episodes);
    if (regret) {
      add_metric("optimum", regret->optimum);
      add_metric("regret", regret->per_move);
    }
    simulations += totals.steps * search.simulations;
    moves += totals.steps;
  }
  report(point, judge.scores());
  for (const auto& [name, numbers] : metrics) {
    point.add_metric(name, point.has("vary") ? sdk::Value(numbers) : sdk::Value(numbers[0]));
  }
  if (simulations > 0) {
    point.add_metric("moves", sdk::Value(moves));
    point.set_work(simulations, "simulations");
  }
}

std::vector<sdk::Parameter> pomcp_parameters(const ModelSet& models) {
  std::vector<sdk::Parameter> all = models.parameters;
  const Search usual;
  all.push_back(sdk::integer("simulations", usual.simulations, "for each move")
                    .range(1, Search::max_simulations)
                    .size());
  all.push_back(sdk::integer("depth", usual.depth, "the most steps in a simulation")
                    .range(1, Search::max_depth));
  all.push_back(sdk::real("exploration", sdk::no_default,
                          "UCB's constant; by default one that suits the model's rewards")
                    .range(0, 1e30));
  all.push_back(
      sdk::integer("particles", usual.particles, "in the belief").range(1, Search::max_particles));
  if (std::ranges::count(all, "parallel_simulations", &sdk::Parameter::name) == 0) {
    all.push_back(sdk::integer("parallel_simulations", sdk::no_default,
                               "how many go down the tree together; by default up to an eighth")
                      .range(1, Search::max_parallel_simulations));
  }
  std::vector<std::string> variable;
  for (const sdk::Parameter& parameter : all) {
    // RockSample's rocks belong to one size.
    if ((parameter.kind == TWINBENCH_INTEGER || parameter.kind == TWINBENCH_REAL) &&
        !(models.is_built_in && parameter.name == "size")) {
      variable.push_back(parameter.name);
    }
  }
  all.push_back(sdk::text(
      "rollout", sdk::no_default,
      "informed by the model's knowledge, the default where it has any; random; or an action"));
  // Not a size: until the GPU is full, more episodes take no more time.
  all.push_back(sdk::integer("episodes", models.episodes, "for each value")
                    .range(1, Batch::max_total_episodes));
  all.push_back(
      sdk::integer("horizon", 100, "the most moves in an episode").range(1, Batch::max_horizon));
  all.push_back(sdk::integer("traces", sdk::no_default,
                             "how many episodes of each value to record move by move, and so to "
                             "replay in the checks; by default as many as have 2^20 moves in all")
                    .range(1, Batch::max_total_episodes));
  plugins::add_batch_parameters(all, variable);
  return all;
}

}  // namespace

Batch batch_of(const sdk::Arguments& point) {
  return {.episodes = static_cast<std::uint32_t>(point.integer("episodes")),
          .horizon = static_cast<int>(point.integer("horizon")),
          .traces = static_cast<std::uint32_t>(point.has("traces") ? point.integer("traces")
                                                                   : usual_traces(point))};
}

Search search_of(const Values& values, const Facts& facts) {
  const std::string_view rollout =
      values.point().has("rollout") ? values.point().text("rollout") : "informed";
  const bool is_fixed = rollout != "random" && rollout != "informed";
  return {.simulations = values.integer("simulations"),
          .depth = values.integer("depth"),
          .exploration = static_cast<float>(values.has("exploration") ? values.real("exploration")
                                                                      : facts.exploration),
          .rollout_action =
              is_fixed ? action_named(values.point(), "rollout", facts, "informed, random") : -1,
          .particles = values.integer("particles"),
          .informed = rollout == "informed",
          .parallel_simulations = values.has("parallel_simulations")
                                      ? values.integer("parallel_simulations")
                                      : usual_parallel_simulations(values.integer("simulations"))};
}

ResultPointers outputs_of(const sdk::Call& call) {
  return named_outputs<ResultPointers>(call, [](auto array) { return array.data(); });
}

void report_lost(std::size_t episodes, const sdk::Call& call) {
  if (episodes > 0) {
    call.report_unconverged(std::to_string(episodes) + (episodes == 1 ? " episode" : " episodes") +
                            " met an observation that the belief ruled out, and ignored it; use "
                            "more particles, or give the model a likelihood");
  }
}

void copy_to_outputs(const Results& results, const sdk::Call& call) {
  const auto copy = [](const auto& source, auto* target) {
    std::copy(source.begin(), source.end(), target);
  };
  const ResultPointers outputs = outputs_of(call);
  copy(results.returns, outputs.returns);
  copy(results.moves, outputs.moves);
  copy(results.lost_beliefs, outputs.lost_beliefs);
  copy(results.actions, outputs.actions);
  copy(results.observations, outputs.observations);
  copy(results.rewards, outputs.rewards);
  copy(results.root_visits, outputs.root_visits);
  copy(results.root_values, outputs.root_values);
  copy(results.nodes, outputs.nodes);
  report_lost(results.lost_beliefs.size() - std::ranges::count(results.lost_beliefs, 0), call);
}

void add_pomcp(sdk::Plugin& plugin, const std::string& name, const ModelSet& models,
               const SetUp& set_up) {
  const std::vector<sdk::Parameter> parameters = pomcp_parameters(models);
  plugin.add_problem(
      {.name = name,
       .summary = "Whole episodes of POMCP, many at once: " + models.summary,
       .revision = models.revision + solver_revisions,
       .parameters = parameters,
       .inputs = model_inputs(models),
       .outputs = {{"returns", "each episode's discounted return: float32[values, episodes]"},
                   {"moves", "its length: int32[values, episodes]"},
                   {"lost_beliefs", "its observations that the belief ruled out, likewise"},
                   {"actions", "int32[values, traces, horizon], and -1 after an episode's end"},
                   {"observations", "likewise"},
                   {"rewards", "float32[values, traces, horizon], and 0 after the end"},
                   {"root_visits", "of the first move's search: int32[values, traces, actions]"},
                   {"root_values", "their mean returns, or 0: float32[values, traces, actions]"},
                   {"nodes", "the size of that search's tree: int32[values, traces]"}},
       .checks = {{"records", "faults: outputs that are out of range, or do not fit one another"},
                  {"trees", "faults: in the first move's visits, choice and number of nodes"},
                  {"histories", "faults: illegal actions, and steps that the model cannot give"},
                  {"rewards", "against their exact law given the history; finds peeking"},
                  {"observations", "how likely each step was, likewise; finds a wrong sensor"},
                  {"optimum", "on Tiger, the return plus the discounted regret is the optimum"},
                  {"plain_solver",
                   "faults: for a model with no exact law, first episodes that differ"},
                  {"upper_bound", "the mean return is no better than with the state in view"}},
       .metrics = {{"mean_return", "the mean discounted return; with `vary`, one for each value"},
                   {"standard_error", "of that mean"},
                   {"mean_moves", "in an episode"},
                   {"lost_beliefs", "in an episode; any makes the case unconverged"},
                   {"optimum", "on Tiger, the best mean return"},
                   {"moves", "of all the episodes"},
                   {"regret", "on Tiger, what a move loses against the best one, on average"}},
       .random = true,
       .resolve = [models, parameters](
                      const sdk::Resolution& point) { resolve_pomcp(point, models, parameters); },
       .prepare = [models](const sdk::Preparation& point) { prepare_pomcp(point, models); },
       .check = [models](const sdk::Checking& point) { check_pomcp(point, models); },
       .admit = refuse_inputs});
  add_backends(plugin, name, models, set_up,
               {sdk::block_size(sdk::no_default),
                sdk::integer("memory_mib", sdk::no_default,
                             "the most for trees and beliefs; by default 90% of what is free")
                    .range(1, 0x1p30)});
}

}  // namespace twinbench::pomdp::detail
