#include "rollout_checks.hpp"

#include <twinbench/pomdp/qmdp.hpp>

#include <algorithm>
#include <cmath>

namespace twinbench::pomdp::detail {
namespace {

std::string against(double found, double exact) {
  return std::to_string(found) + " against the exact " + std::to_string(exact);
}

/// Counts the ways in which the outputs cannot be those of any episodes with returns in the range.
Score judge_range(double lowest, double highest, const Episodes& episodes, const Totals& totals,
                  std::span<const float> returns) {
  Faults faults;
  const double count = episodes.count;
  const double mean = totals.returns / count;
  const double square = totals.squared_returns / count;
  const double close = 1e-9 * std::max(lowest * lowest, highest * highest);
  faults.require(mean >= lowest && mean <= highest, "the mean is out of range");
  faults.require(square >= mean * mean - close &&
                     square <= mean * (lowest + highest) - lowest * highest + close,
                 "no returns in range have this sum of squares");
  faults.require(totals.steps >= count && totals.steps <= count * episodes.horizon,
                 "the steps are out of range");
  PairwiseSum sum;
  for (std::size_t episode = 0; episode < returns.size(); ++episode) {
    faults.require(returns[episode] >= lowest && returns[episode] <= highest,
                   "the return is out of range", {{"episode", episode}});
    sum.add(totals_of(returns[episode], 0));
  }
  faults.require(
      returns.empty() || (std::pow(sum.result().returns / count - mean, 2) <= 1e-9 * close &&
                          std::abs(sum.result().squared_returns / count - square) <= close),
      "the returns do not add up to the totals");
  return faults.score("range");
}

}  // namespace

std::optional<SparseModel> matrices_of(const Facts& facts) {
  try {
    return facts.tabulate ? std::optional(facts.tabulate()) : std::nullopt;
  } catch (const std::length_error&) {
    return std::nullopt;
  }
}

double largest_reward(const SparseModel& model) {
  double largest = 0;
  for (const double reward : model.rewards.elements) {
    largest = std::max(largest, std::abs(reward));
  }
  return largest;
}

Expectation expect_rollouts(const Facts& facts, const std::optional<Policy>& policy, int horizon) {
  // With many rocks, a blind policy's law comes far sooner from pairs of them.
  constexpr std::size_t few_rocks = 8;
  if (const auto& grid = facts.rocksample;
      grid && grid->rocks.size() > few_rocks && policy && policy->graph == nullptr) {
    const double largest = largest_reward(tabulate(*grid, 1));
    return {.law = evaluate(*grid, *policy, horizon),
            .rounding = rounding_of_return(largest, grid->discount, horizon)};
  }
  const std::optional<SparseModel> model = matrices_of(facts);
  if (!model) {
    return {};
  }
  validate(*model);
  Expectation expected{.rounding =
                           rounding_of_return(largest_reward(*model), model->discount, horizon)};
  if (policy) {
    expected.law = evaluate(*model, *policy, horizon);
  } else if (const std::optional<Controller> graph = Qmdp(*model, horizon).as_controller()) {
    expected.law = evaluate(*model, graph->policy(), horizon);
  }
  if (!expected.law) {
    expected.bounds = bound_returns(*model, horizon);
  }
  return expected;
}

std::vector<Score> judge_rollouts(const Expectation& expected, const Episodes& episodes,
                                  const Totals& totals, std::span<const float> returns) {
  const double count = episodes.count;
  const double mean = totals.returns / count;
  const double rounding = expected.rounding;
  if (const auto& bounds = expected.bounds) {
    return {judge_range(bounds->lowest - rounding, bounds->highest + rounding, episodes, totals,
                        returns),
            {"upper_bound", upper_bound_score(mean, count, *bounds, rounding)}};
  }
  if (!expected.law) {
    return {};
  }
  const ReturnLaw& law = *expected.law;
  const double reach = std::max(law.highest - law.mean, law.mean - law.lowest);
  // About the exact mean, so that it is itself a mean of independent terms.
  const double variance = totals.squared_returns / count - law.mean * (2 * mean - law.mean);
  const double variance_rounding = rounding * (2 * std::sqrt(std::abs(variance)) + rounding);
  const double steps = totals.steps / count;
  const double longest = episodes.horizon;
  return {
      judge_range(law.lowest - rounding, law.highest + rounding, episodes, totals, returns),
      {"mean", bounded_mean_score(std::abs(mean - law.mean) - rounding, count, law.variance, reach),
       against(mean, law.mean)},
      {"variance",
       bounded_mean_score(std::abs(variance - law.variance) - variance_rounding, count,
                          law.fourth_moment - law.variance * law.variance, reach * reach),
       against(variance, law.variance)},
      {"steps",
       bounded_mean_score(std::abs(steps - law.mean_steps) - 1e-6 * longest, count,
                          (longest - law.mean_steps) * (law.mean_steps - 1), longest),
       against(steps, law.mean_steps)}};
}

}  // namespace twinbench::pomdp::detail
