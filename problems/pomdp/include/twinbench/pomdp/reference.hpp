// Rollouts and POMCP in their plain forms, on one thread. They give the bits of the fast forms,
// and need no twinbench_add_model.
#pragma once

#include <twinbench/pomdp/detail/kernels.hpp>

#include <algorithm>
#include <span>
#include <twinbench/pomdp/detail/plain_planner.hpp>
#include <vector>

namespace twinbench::pomdp {

namespace detail {

/// `new_agent()` gives the agent of one episode.
template <class Model, class NewAgent>
Totals roll_out_plainly(const Model& model, const Episodes& episodes, RandomStream stream,
                        std::span<float> returns, const NewAgent& new_agent) {
  PairwiseSum sum;
  for (std::uint32_t episode = 0; episode < episodes.count; ++episode) {
    Random<> first(stream.seed, counter(stream, Purpose::world_start, episode));
    auto state = model.start(first);
    auto agent = new_agent();
    StepWords<Model> supply(stream.seed, counter(stream, Purpose::world, episode));
    float earlier = 0;
    float total = 0;
    float weight = 1;
    int steps = 0;
    for (bool done = false; !done && steps < episodes.horizon; ++steps) {
      const std::uint32_t action = agent.act(supply.advance(steps));
      Random<> random = supply.for_model();
      const Outcome<> outcome = model.step(state, action, random);
      agent.observe(outcome.observation);
      total += weight * outcome.reward;
      weight = next_weight(weight, model.discount);
      done = outcome.done;
      if ((steps + 1) % span_steps == 0 && !done && steps + 1 < episodes.horizon) {
        carry_over(earlier, total);
        weight = span_weight(model.discount, steps + 1);
      }
    }
    total += earlier;
    sum.add(totals_of(total, steps));
    if (!returns.empty()) {
      returns[episode] = total;
    }
  }
  return sum.result();
}

/// Plays one episode of the job numbered `number`.
template <class Model>
void play_plainly(const Job<Model>& job, std::size_t number, std::uint32_t episode,
                  const Plan& plan, const Batch& batch, RandomStream stream, Results& results) {
  const int horizon = batch.horizon;
  const std::size_t index = number * batch.episodes + episode;
  const std::size_t trace = number * batch.traces + episode;
  Random<> first(stream.seed, counter(stream, Purpose::world_start, episode));
  auto world = job.model.start(first);
  PlainPlanner<Model> planner(job, plan.root_logs, stream, episode);
  double total = 0;
  double weight = 1;
  for (int move = 0;; ++move) {
    const std::uint32_t action = planner.search(horizon - move);
    StepWords<Model> supply(stream.seed,
                            counter<std::uint32_t>(stream, Purpose::world, episode, move));
    supply.advance(0);
    Random<> random = supply.for_model();
    const Outcome<> outcome = job.model.step(world, action, random);
    total += weight * outcome.reward;
    results.returns[index] = static_cast<float>(total);
    results.moves[index] += 1;
    weight *= exact_discount(job.model.discount);

    if (episode < batch.traces) {
      results.actions[trace * horizon + move] = static_cast<std::int32_t>(action);
      results.observations[trace * horizon + move] = static_cast<int>(outcome.observation);
      results.rewards[trace * horizon + move] = outcome.reward;
    }
    if (episode < batch.traces && move == 0) {
      results.nodes[trace] = planner.nodes;
      std::size_t place = trace * plan.actions;
      for (const Edge& edge : planner.root.edges) {
        results.root_visits[place] = static_cast<std::int32_t>(edge.visits);
        results.root_values[place++] = edge.mean;
      }
    }
    if (outcome.done || move + 1 == horizon) {
      return;
    }
    results.lost_beliefs[index] += planner.observe(action, outcome.observation) ? 0 : 1;
  }
}

}  // namespace detail

template <class Model>
Totals reference_rollout(const Model& model, const Policy& policy, const Episodes& episodes,
                         RandomStream stream, std::span<float> returns = {}) {
  detail::validate(detail::outline_of(model), policy, episodes, returns.size());
  if (policy.graph != nullptr) {
    return detail::roll_out_plainly(model, episodes, stream, returns, [&] {
      return detail::GraphAgent<std::uint32_t>(policy, model.actions);
    });
  }
  return detail::roll_out_plainly(model, episodes, stream, returns, [&] {
    return detail::BlindAgent<std::uint32_t>(policy, model.actions);
  });
}

class Qmdp;
Totals reference_rollout(const Qmdp& policy, const Episodes& episodes, RandomStream stream,
                         std::span<float> returns = {});

template <class Model>
Results reference_pomcp(const std::vector<Job<Model>>& jobs, const Batch& batch,
                        RandomStream stream) {
  const detail::Plan plan = detail::plan_for<Model>(jobs, batch);
  Results results = detail::allocate_results<detail::Vector>(jobs.size(), batch, plan.actions);
  std::ranges::fill(results.actions, -1);
  std::ranges::fill(results.observations, -1);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    for (std::uint32_t episode = 0; episode < batch.episodes; ++episode) {
      detail::play_plainly(jobs[job], job, episode, plan, batch, stream, results);
    }
  }
  return results;
}

}  // namespace twinbench::pomdp
