// The distribution tests.
#pragma once

#include <twinbench/plugin_common/detail/scores.hpp>

#include <cstdint>
#include <span>
#include <vector>

#include "law.hpp"
#include "mixed.hpp"
#include "tally.hpp"

namespace twinbench::poisson_checks {

// A case has 22 sides of scores, so a right sampler fails less than once in two million.
using namespace plugins::scores;

struct SampleScores {
  std::vector<Score> scores;  ///< those that mean something at this rate and size
  Moments moments;
};

/// Tests that `counts`, which is not empty, are independent draws at `rate`, whose law is `law`.
SampleScores judge_one_rate(double rate, const Law& law, std::span<const std::int32_t> counts);

/// The same for draws that each have their own rate. `Real` is float or double.
template <class Real>
SampleScores judge_own_rates(std::span<const Real> rates, const Laws& laws,
                             std::span<const std::int32_t> counts);

}  // namespace twinbench::poisson_checks
