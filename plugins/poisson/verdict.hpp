// The distribution tests.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "law.hpp"
#include "mixed.hpp"
#include "tally.hpp"

namespace twinbench::poisson_checks {

/// A right sampler exceeds this on one side of one score with probability at most 1.5e-8. A case
/// has 22 such sides, so it fails less than once in two million.
inline constexpr double score_limit = 6;

struct Score {
  std::string name;
  double value = 0;
  std::string detail{};
};

struct Verdict {
  std::vector<Score> scores;  ///< those that mean something at this rate and size
  Moments moments;
};

/// Tests that `counts`, which is not empty, are independent draws at `rate`, whose law is `law`.
Verdict judge_one_rate(double rate, const Law& law, std::span<const std::int32_t> counts);

/// The same for draws that each have their own rate. `Real` is float or double.
template <class Real>
Verdict judge_own_rates(std::span<const Real> rates, const Laws& laws,
                        std::span<const std::int32_t> counts);

}  // namespace twinbench::poisson_checks
