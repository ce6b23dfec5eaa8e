#include <twinbench/plugin_common/detail/scores.hpp>

#include <fmt/format.h>
#include <numbers>
#include <numeric>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

namespace twinbench::plugins::scores {
namespace {

/// observed * ln(observed / expected) - (observed - expected), without its cancellation.
double half_deviance(double observed, double expected) {
  if (observed <= 0 || expected <= 0) {
    return observed == 0 ? expected : std::numeric_limits<double>::infinity();
  }
  const double excess = (expected - observed) / observed;
  const double log_ratio =
      2 * expected < observed ? std::log(expected / observed) : std::log1p(excess);
  return observed * (excess - log_ratio);
}

}  // namespace

void report(const sdk::Checking& point, const std::vector<Score>& scores) {
  for (const Score& score : scores) {
    point.add_check(score.name, score.value, score.limit, score.detail);
  }
}

double score_of(double exponent) {
  return std::sqrt(2 * std::max(0.0, exponent));
}

double mean_score(std::span<const double> values, std::span<const double> probabilities,
                  double observed, double draws) {
  const double mean = std::inner_product(values.begin(), values.end(), probabilities.begin(), 0.0);
  double variance = 0;
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    variance += probabilities[cell] * (values[cell] - mean) * (values[cell] - mean);
  }
  const double excess = observed - mean;
  if (excess == 0 || variance == 0) {
    return 0;
  }
  // Every tilt gives a valid bound, so a coarse search for the best errs only towards passing.
  const auto exponent = [&](double tilt) {
    double growth = 0;
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
      const double shift = tilt * (values[cell] - mean);
      growth += probabilities[cell] * (std::expm1(shift) - shift);
    }
    return tilt * excess - std::log1p(growth);
  };
  constexpr int most_steps = 400;
  double tilt = excess / variance;
  double best = exponent(tilt);
  for (const double factor : {1 / std::numbers::sqrt2, std::numbers::sqrt2}) {
    for (int step = 0; step < most_steps; ++step) {
      const double next = exponent(tilt * factor);
      if (std::isfinite(best) && !(next > best)) {
        break;
      }
      tilt *= factor;
      best = next;
    }
  }
  return score_of(draws * best);
}

double bounded_mean_score(double excess, double count, double variance, double reach) {
  return excess <= 0 ? 0
                     : excess * std::sqrt(count / (std::max(variance, 0.0) + reach * excess / 3));
}

double poisson_score(double observed, double expected) {
  return score_of(half_deviance(observed, expected));
}

double binomial_score(double events, double expected, double trials) {
  return score_of(half_deviance(events, expected) +
                  half_deviance(trials - events, trials - expected));
}

double chi_square_score(double statistic, double degrees_of_freedom) {
  return score_of(half_deviance(degrees_of_freedom, std::max(statistic, degrees_of_freedom)) / 2);
}

void Faults::describe(const char* fault, Place place) {
  for (const auto& [part, number] : place) {
    if (part != nullptr) {
      first_ += fmt::format("{}{} {}", first_.empty() ? "" : ", ", part, number);
    }
  }
  first_ += fmt::format("{}{}", first_.empty() ? "" : ": ", fault);
}

}  // namespace twinbench::plugins::scores
