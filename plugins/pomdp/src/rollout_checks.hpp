// Checking rollouts against the exact law of their return.
#pragma once

#include <twinbench/pomdp/detail/model_set.hpp>
#include <twinbench/pomdp/episodes.hpp>
#include <twinbench/pomdp/exact.hpp>

#include <optional>
#include <span>
#include <vector>

#include "scores.hpp"

namespace twinbench::pomdp::detail {

/// What a set of returns should be like.
struct Expectation {
  std::optional<ReturnLaw> law{};
  std::optional<ReturnBounds> bounds{};  // where there is no law
  double rounding = 0;                   // of one return
};

/// The model's matrices, unless it has none or they would be too large.
std::optional<SparseModel> matrices_of(const Facts& facts);

/// The largest size of a reward, which bounds the rounding of a return.
double largest_reward(const SparseModel& model);

/// `policy` is on the host, or is nothing for QMDP.
Expectation expect_rollouts(const Facts& facts, const std::optional<Policy>& policy, int horizon);

/// `returns` is empty unless they were asked for. There are no scores if nothing is expected.
std::vector<Score> judge_rollouts(const Expectation& expected, const Episodes& episodes,
                                  const Totals& totals, std::span<const float> returns);

}  // namespace twinbench::pomdp::detail
