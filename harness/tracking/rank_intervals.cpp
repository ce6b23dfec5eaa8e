#include "tracking/rank_intervals.hpp"

#include <boost/math/distributions/normal.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "tracking/noise.hpp"

namespace twinbench::harness {
namespace {

double normal_point_above(double tail) {
  // By default Boost works in long double, which valgrind lacks.
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return quantile(complement(boost::math::normal_distribution<double, InDouble>(), tail));
}

/// The ways to get each value of the signed-rank statistic: the product of 1 + q^i.
std::vector<double> signed_rank_ways(std::size_t pairs) {
  std::vector<double> ways(pairs * (pairs + 1) / 2 + 1, 0);
  ways[0] = 1;
  for (std::size_t rank = 1; rank <= pairs; ++rank) {
    for (std::size_t sum = ways.size() - 1; sum >= rank; --sum) {
      ways[sum] += ways[sum - rank];
    }
  }
  return ways;
}

/// The same for Mann and Whitney's: the product of (1 - q^(other + i)) / (1 - q^i).
std::vector<double> rank_sum_ways(std::size_t one, std::size_t other) {
  std::vector<double> ways(one * other + 1, 0);
  ways[0] = 1;
  for (std::size_t step = 1; step <= one; ++step) {
    for (std::size_t sum = ways.size() - 1; sum >= other + step; --sum) {
      ways[sum] -= ways[sum - other - step];
    }
    for (std::size_t sum = step; sum < ways.size(); ++sum) {
      ways[sum] += ways[sum - step];
    }
  }
  return ways;
}

/// How many of the statistic's lowest values have together a probability of at most `tail`.
std::size_t tail_length(std::size_t one, std::size_t other, bool paired, double tail) {
  constexpr std::size_t most_exact = 2500;
  if (one * other > most_exact) {
    const auto n = static_cast<double>(one);
    const auto m = static_cast<double>(other);
    const double mean = paired ? n * (n + 1) / 4 : n * m / 2;
    const double variance = paired ? mean * (2 * n + 1) / 6 : mean * (n + m + 1) / 6;
    return static_cast<std::size_t>(
        std::max(0.0, mean + 0.5 - normal_point_above(tail) * std::sqrt(variance)));
  }
  const std::vector<double> ways = paired ? signed_rank_ways(one) : rank_sum_ways(one, other);
  double left = tail * std::accumulate(ways.begin(), ways.end(), 0.0);
  std::size_t length = 0;
  for (; ways[length] <= left; ++length) {
    left -= ways[length];
  }
  return length;
}

/// The sums of a left and a right term: the means of two paired differences, or the differences
/// of any two rounds. There are too many to list, so they are counted.
class PairSums {
 public:
  explicit PairSums(const RoundSets& rounds) : triangle_(rounds.paired) {
    if (rounds.paired) {
      for (std::size_t at = 0; at < std::min(rounds.before.size(), rounds.after.size()); ++at) {
        left_.push_back(std::log(rounds.after[at] / rounds.before[at]) / 2);
      }
      right_ = left_;
    } else {
      for (const double time : rounds.after) {
        left_.push_back(std::log(time));
      }
      for (const double time : rounds.before) {
        right_.push_back(-std::log(time));
      }
    }
    std::ranges::sort(left_);
    std::ranges::sort(right_);
  }

  [[nodiscard]] std::size_t size() const {
    return triangle_ ? left_.size() * (left_.size() + 1) / 2 : left_.size() * right_.size();
  }

  [[nodiscard]] std::size_t outer_rank(double tail) const {
    return tail_length(left_.size(), right_.size(), triangle_, tail);
  }

  /// The sum with this rank, from 1.
  [[nodiscard]] double at_rank(std::size_t rank) const {
    double low = left_.front() + right_.front();
    double high = left_.back() + right_.back();
    for (int halving = 0; halving < 64; ++halving) {
      const double middle = std::midpoint(low, high);
      (count_up_to(middle) >= rank ? high : low) = middle;
    }
    return high;
  }

  /// Of the logarithm of one round's ratio.
  [[nodiscard]] double deviation() const {
    return triangle_ ? 2 * robust_deviation(left_)
                     : std::hypot(robust_deviation(left_), robust_deviation(right_));
  }

 private:
  [[nodiscard]] std::size_t count_up_to(double limit) const {
    std::size_t count = 0;
    std::size_t end = right_.size();
    for (std::size_t at = 0; at < left_.size(); ++at) {
      while (end > 0 && left_[at] + right_[end - 1] > limit) {
        --end;
      }
      count += triangle_ ? end - std::min(end, at) : end;
    }
    return count;
  }

  bool triangle_;  // each pair of terms counts once
  std::vector<double> left_;
  std::vector<double> right_;
};

}  // namespace

Estimate rank_ratio(const RoundSets& rounds, double miss) {
  const PairSums sums(rounds);
  const std::size_t count = sums.size();
  Estimate ratio{std::exp((sums.at_rank((count + 1) / 2) + sums.at_rank(count / 2 + 1)) / 2)};
  if (const std::size_t rank = sums.outer_rank(miss / 2); rank > 0) {
    ratio.low = std::exp(sums.at_rank(rank));
    ratio.high = std::exp(sums.at_rank(count + 1 - rank));
  }
  return ratio;
}

std::size_t rounds_for_margin(const RoundSets& rounds, double miss, double margin) {
  constexpr double efficiency = 3 / std::numbers::pi;  // of both tests, for normal noise
  constexpr double most = 1e9;
  const double errors = normal_point_above(miss / 2) + normal_point_above(0.2);
  const double wanted = std::pow(errors * PairSums(rounds).deviation() / margin, 2) / efficiency;
  auto count = static_cast<std::size_t>(std::clamp(std::ceil(wanted), 1.0, most));
  while (tail_length(count, count, rounds.paired, miss / 2) == 0) {
    ++count;
  }
  return count;
}

}  // namespace twinbench::harness
