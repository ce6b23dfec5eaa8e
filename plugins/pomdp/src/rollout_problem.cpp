// The question of rollouts: its parameters, its oracle and its checks.
#include <twinbench/pomdp/read.hpp>

#include <algorithm>
#include <cmath>

#include "declarations.hpp"

namespace twinbench::pomdp::detail {
namespace {

/// `policy`, or its default, which `resolve` cannot yet read back.
std::string_view policy_name(const sdk::Arguments& point) {
  const char* usual = point.has("controller") ? "controller" : "random";
  return point.has("policy") ? point.text("policy") : usual;
}

PolicyGraph graph_of(const sdk::Arguments& point, const Facts& facts) {
  if (facts.observations == 0) {
    throw sdk::InvalidParameter("controller",
                                "a controller needs the model to have a member `observations`");
  }
  try {
    return read_policy_graph(std::string(point.text("controller")), facts.outline.actions,
                             facts.observations);
  } catch (const ReadError& error) {
    throw sdk::InvalidParameter("controller", error.what());
  }
}

void refuse_impossible_edges(const SparseModel& model, const PolicyGraph& graph, int horizon) {
  if (std::count(graph.impossible.begin(), graph.impossible.end(), true) == 0) {
    return;
  }
  std::vector<bool> taken(graph.impossible.size());
  evaluate(model, graph.controller.policy(), horizon, &taken);
  for (std::size_t element = 0; element < taken.size(); ++element) {
    if (taken[element] && graph.impossible[element]) {
      const std::size_t width = model.observations + std::size_t{1};
      throw sdk::InvalidParameter("controller", "node " + std::to_string(element / width) +
                                                    " has no next node for observation " +
                                                    std::to_string(element % width - 1) +
                                                    ", which can happen there");
    }
  }
}

/// A policy graph does not say where it starts. pomdp-solve means the node that is best for the
/// start, so that is the default.
void resolve_controller(const sdk::Resolution& point, const Facts& facts) {
  PolicyGraph graph = graph_of(point, facts);
  const int horizon = episodes_of(point).horizon;
  const std::optional<SparseModel> model = matrices_of(facts);
  if (point.has("start_node")) {
    graph.controller.start = static_cast<std::uint32_t>(point.integer("start_node"));
    if (graph.controller.start >= graph.controller.nodes()) {
      throw sdk::InvalidParameter("start_node", "the controller's nodes are 0 to " +
                                                    std::to_string(graph.controller.nodes() - 1));
    }
  } else if (const auto best =
                 model ? best_start(*model, graph.controller, horizon) : std::nullopt) {
    graph.controller.start = *best;
    point.set_default("start_node", std::int64_t{*best});
  } else {
    throw sdk::InvalidParameter("controller",
                                "give start_node: the best cannot be worked out for this model");
  }
  if (model) {
    refuse_impossible_edges(*model, graph, horizon);
  }
}

void resolve_rollouts(const sdk::Resolution& point, const ModelSet& models) {
  if (models.resolve != nullptr) {
    models.resolve(point);
  }
  point.set_default("policy", point.has("controller") ? "controller" : "random");
  const Facts facts = models.facts(Values(point));
  const std::string_view policy = policy_name(point);
  if (policy == "controller" && !point.has("controller")) {
    throw sdk::InvalidParameter("policy", "this policy needs `controller`, a policy-graph file");
  }
  for (const char* name : {"controller", "start_node"}) {
    if (policy != "controller" && point.has(name)) {
      throw sdk::InvalidParameter(name, std::string(name) + " is only for policy: controller");
    }
  }
  if (policy == "controller") {
    resolve_controller(point, facts);
  } else if (policy != "qmdp") {
    validate(facts.outline, policy_of(point, facts), episodes_of(point), 0);
  } else if (!models.is_built_in) {
    throw sdk::InvalidParameter("policy", "qmdp is only for pomdp_rollout; give it a .pomdp file");
  } else if (facts.rocksample && !matrices_of(facts)) {
    throw sdk::InvalidParameter("policy", "qmdp lists every state, and this model has too many");
  }
}

void prepare_rollouts(const sdk::Preparation& point, const ModelSet& models) {
  const Facts facts = models.facts(Values(point));
  const Episodes episodes = episodes_of(point);
  point.add_output<double>("totals", {3});
  if (point.boolean("returns")) {
    point.add_output<float>("returns", {episodes.count});
  }
  if (models.add_inputs != nullptr) {
    models.add_inputs(point);
  }
  std::optional<Policy> policy;
  if (policy_name(point) != "qmdp") {
    policy = policy_of(point, facts);
  }
  if (policy_name(point) == "controller") {
    const Controller controller = graph_of(point, facts).controller;
    const auto input = point.add_input<std::uint32_t>(
        "controller", {static_cast<std::int64_t>(controller.nodes()), facts.observations + 1});
    std::copy(controller.graph.begin(), controller.graph.end(), input.begin());
    policy->graph = input.data();
  } else if (policy && policy->action >= 0) {
    point.add_input<std::uint32_t>("action", {})[0] = policy->action;
  }
  if (point.needs_oracle()) {
    add_expectation(point, "expected", expect_rollouts(facts, policy, episodes.horizon));
  }
}

void check_rollouts(const sdk::Checking& point) {
  const Episodes episodes = episodes_of(point);
  const std::span<const double> sums = point.output<double>("totals");
  const Totals totals{sums[0], sums[1], sums[2]};
  const Expectation expected = read_expectation(point, "expected");
  const std::vector<Score> scores = judge_rollouts(
      expected, episodes, totals,
      point.has_output("returns") ? point.output<float>("returns") : std::span<const float>());
  report(point, scores);
  if (scores.empty()) {
    point.explain_unchecked("the exact values need fewer states, nodes or steps");
  }
  point.add_metric("mean_return", totals.mean(episodes.count));
  point.add_metric("standard_error", totals.standard_error(episodes.count));
  if (expected.law) {
    point.add_metric("exact_mean", expected.law->mean);
    point.add_metric("exact_deviation", std::sqrt(expected.law->variance));
  }
  if (totals.steps > 0 && std::isfinite(totals.steps)) {
    point.set_work(totals.steps, "steps");
  }
}

}  // namespace

Episodes episodes_of(const sdk::Arguments& point) {
  return {static_cast<std::uint32_t>(point.integer("episodes")),
          static_cast<int>(point.integer("horizon"))};
}

Policy policy_of(const sdk::Arguments& point, const Facts& facts) {
  if (policy_name(point) == "controller") {
    return {.observations = static_cast<std::uint32_t>(facts.observations),
            .start = static_cast<std::uint32_t>(point.integer("start_node"))};
  }
  return policy_name(point) == "random"
             ? random_policy()
             : fixed_policy(action_named(point, "policy", facts, "random, qmdp, controller"));
}

void add_rollouts(sdk::Plugin& plugin, const std::string& name, const ModelSet& models,
                  const SetUp& set_up) {
  sdk::Problem problem{
      .name = name,
      .summary = "Rollouts of a policy: " + models.summary,
      .revision = models.revision,
      .parameters = models.parameters,
      .inputs = model_inputs(models),
      .outputs = {{"totals", "the sums of returns, squared returns and live steps: float64[3]"},
                  {"returns", "on request, each episode's discounted return: float32[episodes]"}},
      .checks = {{"range", "faults: returns and totals that no episodes can have"},
                 {"mean", "the mean return, against its exact value"},
                 {"variance", "the variance of the return, against its exact value"},
                 {"steps", "the mean length of an episode, against its exact value"},
                 {"upper_bound",
                  "where there are no exact values: no better than seeing the state"}},
      .metrics = {{"mean_return", "the mean discounted return"},
                  {"standard_error", "of that mean"},
                  {"exact_mean", "the return's mean, by dynamic programming"},
                  {"exact_deviation", "its standard deviation, likewise"}},
      .reference = models.has_laws ? "" : "reference",
      .random = true,
      .resolve = [models](const sdk::Resolution& point) { resolve_rollouts(point, models); },
      .prepare = [models](const sdk::Preparation& point) { prepare_rollouts(point, models); },
      .check = check_rollouts,
      .admit = refuse_inputs};
  problem.inputs.push_back({"action", "with a fixed action: its number, uint32[]"});
  problem.inputs.push_back(
      {"controller", "each node's action and next nodes: uint32[nodes, 1 + observations]"});
  std::vector<sdk::Parameter>& all = problem.parameters;
  all.push_back(sdk::text("policy", sdk::no_default,
                          "random (unless there is a `controller`), an action's name or number, "
                          "qmdp or controller"));
  all.push_back(sdk::file("controller", "a policy graph, as pomdp-solve writes it"));
  all.push_back(
      sdk::integer("start_node", sdk::no_default, "of the controller; by default its best")
          .range(0, 0x1p31));
  all.push_back(sdk::integer("episodes", 100'000, "the number of rollouts")
                    .range(1, Episodes::max_count)
                    .size());
  all.push_back(
      sdk::integer("horizon", 100, "the most steps in an episode").range(1, Episodes::max_horizon));
  all.push_back(sdk::boolean("returns", false, "also give each episode's return"));
  plugin.add_problem(std::move(problem));
  add_backends(plugin, name, models, set_up, {sdk::block_size(sdk::no_default)});
}

}  // namespace twinbench::pomdp::detail
