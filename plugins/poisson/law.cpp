#include "law.hpp"

#include <boost/math/distributions/poisson.hpp>
#include <boost/math/special_functions/log1p.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "in_double.hpp"

namespace twinbench::poisson_checks {
namespace {

/// The chance of fewer than `count` if `lower`, and else of `count` or more, from two terms of
/// DLMF 8.12.4. Boost's function takes steps in proportion to the root of a large rate.
double large_rate_tail(double rate, double count, bool lower) {
  const double excess = (rate - count) / count;
  const double half_square = -boost::math::log1pmx(excess, InDouble());
  const double eta = std::copysign(std::sqrt(2 * half_square), excess);
  const double first =
      -1.0 / 3 + eta * (1.0 / 12 + eta * (-2.0 / 135 + eta * (1.0 / 864 + eta / 2835)));
  const double second = -1.0 / 540 + eta * (-1.0 / 288 + eta / 378);
  const double rest = std::exp(-count * half_square) / std::sqrt(2 * std::numbers::pi * count) *
                      (first + second / count);
  const double side = lower ? 1 : -1;
  return std::erfc(side * eta * std::sqrt(count / 2)) / 2 + side * rest;
}

}  // namespace

CountChances poisson_chances(double rate, std::int64_t whole_count) {
  const auto count = static_cast<double>(whole_count);
  if (count < 0 || std::abs(count - rate) > 13 * std::sqrt(rate) + 40 || (rate == 0 && count > 0)) {
    return {0, 0, 1};
  }
  if (rate == 0) {
    return {0, 1, 0};
  }
  // Whichever tail is nearer is computed directly, so that it keeps its precision.
  const bool lower = count + 1 <= rate;
  constexpr double large_rate = 1000;
  double tail = 0;
  double at = 0;
  if (rate > large_rate) {
    tail = large_rate_tail(rate, lower ? count : count + 1, lower);
    at = large_rate_tail(rate, lower ? count + 1 : count, lower) - tail;
  } else {
    at = boost::math::gamma_p_derivative(count + 1, rate, InDouble());
    if (!lower) {
      tail = boost::math::gamma_p(count + 1, rate, InDouble());
    } else if (count > 0) {
      tail = boost::math::gamma_q(count, rate, InDouble());
    }
  }
  const double other = std::max(0.0, 1 - tail - at);
  return lower ? CountChances{tail, at, other} : CountChances{other, at, tail};
}

Law poisson_law(double rate) {
  if (rate == 0) {
    return {0, {1.0}};
  }
  constexpr double negligible = 1e-30;
  const boost::math::poisson_distribution<double, InDouble> distribution(rate);
  const auto mode = static_cast<std::int64_t>(rate);
  Law law{mode + 1, {}};
  const auto append = [&](std::int64_t count) {
    const double probability = pdf(distribution, static_cast<double>(count));
    if (probability > negligible) {
      law.probabilities.push_back(probability);
    }
    return probability > negligible;
  };
  while (law.first > 0 && append(law.first - 1)) {
    --law.first;
  }
  std::ranges::reverse(law.probabilities);
  for (std::int64_t count = mode + 1; append(count);) {
    ++count;
  }
  return law;
}

std::vector<int> group_cells(const Law& law, double least) {
  std::vector<int> groups;
  int group = 0;
  double filled = 0;
  for (const double probability : law.probabilities) {
    groups.push_back(group);
    filled += probability;
    if (filled >= least) {
      ++group;
      filled = 0;
    }
  }
  // The cells after the last full group join it.
  for (int& assigned : groups) {
    assigned = std::min(assigned, std::max(group - 1, 0));
  }
  return groups;
}

}  // namespace twinbench::poisson_checks
