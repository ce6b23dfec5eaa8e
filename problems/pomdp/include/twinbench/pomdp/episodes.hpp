// What a set of rollouts is, and what it comes to.
#pragma once

#include <twinbench/common/philox.hpp>

#include <cmath>
#include <cstdint>

namespace twinbench::pomdp {

struct Episodes {
  static constexpr std::uint32_t max_count = 1U << 31;
  static constexpr int max_horizon = 1 << 16;

  std::uint32_t count = 1;
  int horizon = 100;  ///< the most steps in an episode
};

/// Sums over episodes. They are taken over a complete binary tree whose leaves are the episodes in
/// order, so their bits do not depend on how the work is shared out.
struct Totals {
  double returns = 0;
  double squared_returns = 0;
  double steps = 0;  ///< those of episodes that had not ended

  TWINBENCH_INLINE Totals operator+(const Totals& other) const {
    return {returns + other.returns, squared_returns + other.squared_returns, steps + other.steps};
  }

  bool operator==(const Totals&) const = default;

  [[nodiscard]] double mean(double episodes) const { return returns / episodes; }

  /// Of the mean. It is NaN for one episode.
  [[nodiscard]] double standard_error(double episodes) const {
    const double spread = std::fmax(squared_returns - returns * mean(episodes), 0.0);
    return std::sqrt(spread / (episodes - 1) / episodes);
  }
};

}  // namespace twinbench::pomdp
