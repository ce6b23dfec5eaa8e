// The laws of a model's draws, against Boost.Math. The tests of equal bits cover the other devices.
#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/poisson.hpp>

#include <algorithm>
#include <set>

#include "results.hpp"
#include "support/catch.hpp"

namespace twinbench::tests {
namespace {

namespace laws = boost::math;

/// Pearson's p-value, over groups that are even in the middle and finer in the tails.
template <class Distribution>
double p_value(const Distribution& law, std::vector<double> draws) {
  std::ranges::sort(draws);
  std::set<double> edges;
  for (int place = -40; place <= 40; ++place) {
    edges.insert(static_cast<float>(quantile(law, 1 / (1 + std::exp(place / 5.0)))));
  }
  const auto count = static_cast<double>(draws.size());
  double statistic = 0;
  double groups = 1;
  double expected = 0;
  double seen = 0;
  for (const double edge : edges) {
    const double now_expected = count * cdf(law, edge);
    if (now_expected - expected >= 50 && count - now_expected >= 50 &&
        (edge == 0 || edge > 1e-30)) {
      const auto now_seen =
          static_cast<double>(std::ranges::upper_bound(draws, edge) - draws.begin());
      statistic +=
          std::pow(now_seen - seen - (now_expected - expected), 2) / (now_expected - expected);
      groups += 1;
      expected = now_expected;
      seen = now_seen;
    }
  }
  statistic += std::pow(seen - expected, 2) / (count - expected);
  return cdf(complement(laws::chi_squared(groups - 1), statistic));
}

template <class Real>
std::vector<double> draws_of(const Drawing<Real>& model, std::size_t variable = 0,
                             std::size_t count = 300'000) {
  const std::vector<Real> states =
      on_cpu(std::vector{model}, {count, 1, {5}}, std::vector<Real>{0}, {{variable}, {0}}).states;
  return {states.begin(), states.end()};
}

template <class Real>
double p_value_of(const Drawing<Real>& model, double factor) {
  const double first = model.first * factor;
  const double second = model.second;
  const std::vector<double> draws = draws_of(model);
  switch (model.law) {
    case Law::binomial:
      return p_value(laws::binomial(model.first, second * factor), draws);
    case Law::poisson:
      return p_value(laws::poisson(first), draws);
    case Law::gamma:
      return p_value(laws::gamma_distribution(first, second), draws);
    case Law::beta:
      return p_value(laws::beta_distribution(first, second), draws);
    case Law::negative_binomial:
      return p_value(
          laws::negative_binomial(model.first, model.first / (model.first + second * factor)),
          draws);
    default:
      const double each = factor * -std::expm1(-(second + 1.01) / 2) / (second + 1.01);
      return std::min(p_value(laws::binomial(model.first, each * second), draws),
                      p_value(laws::binomial(model.first, each * 0.01), draws_of(model, 1)));
  }
}

}  // namespace

TEMPLATE_TEST_CASE("every sampler has its exact law, and the test can tell one that is 3% off", "",
                   float, double) {
  for (const Drawing<TestType>& model : every_drawing<TestType>()) {
    INFO("law " << static_cast<int>(model.law) << " with " << model.first << " and "
                << model.second);
    CHECK(p_value_of(model, 1) > 1e-4);
    CHECK(p_value_of(model, model.first < 0.01F ? 1.5 : 1.03) < 1e-4);
  }
}

TEST_CASE("samplers give the nearest sensible draw for parameters at the edge") {
  const auto draw = [](Law law, float first, float second) {
    return draws_of<float>({law, first, second}, 0, 1)[0];
  };
  CHECK(draw(Law::poisson, 0, 0) == 0);
  CHECK(draw(Law::poisson, -2, 0) == 0);
  CHECK(std::isnan(draw(Law::poisson, NAN, 0)));
  CHECK(draw(Law::gamma, 0, 1) == 0);
  CHECK(std::isnan(draw(Law::gamma, NAN, 1)));
  CHECK(draw(Law::negative_binomial, 2, 0) == 0);
  CHECK(draw(Law::negative_binomial, INFINITY, 1e4F) == Approx(1e4).epsilon(0.06));
  CHECK(draw(Law::euler_multinomial, 0, 1) == 0);
  CHECK(draw(Law::euler_multinomial, 9, 1e30F) == 9);
  for (const double tiny : draws_of<float>({Law::beta, 1e-4F, 1e-4F}, 0, 256)) {
    CHECK((tiny >= 0 && tiny <= 1));
  }
}

}  // namespace twinbench::tests
