// The special functions and the log-densities, against Boost.Math.
#include <twinbench/common/densities.hpp>

#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>

#include "special_arguments.hpp"

namespace twinbench::tests {
namespace {

namespace laws = boost::math;
using Long = long double;

/// The error is in units of the larger of the result and `least`.
template <class Real>
void require_near(Real ours, Long exact, double units, Long least = 0) {
  const auto rounded = static_cast<Real>(exact);
  INFO(ours << " should be " << rounded);
  if (std::isfinite(rounded)) {
    REQUIRE(std::abs(ours - exact) <=
            units * std::numeric_limits<Real>::epsilon() * std::max(std::abs(exact), least) +
                2 * std::numeric_limits<Real>::denorm_min());
  } else {
    REQUIRE((ours == rounded || (std::isnan(ours) && std::isnan(rounded))));
  }
}

/// At the law's quantiles, far into both tails.
template <class Real, class Law>
void require_density(const Law& law, const auto& ours) {
  for (const Long share : {1e-12L, 1e-4L, 0.1L, 0.5L, 0.9L, 1 - 1e-4L, 1 - 1e-9L}) {
    const auto x = static_cast<Real>(quantile(law, share));
    if (x >= std::numeric_limits<Real>::min() && (x != 1 || support(law).second > 1)) {
      INFO("at " << x << ", for a mean of " << mean(law));
      // A rounded parameter moves the result by about the distance from the mean, in deviations.
      require_near<Real>(ours(x), std::log(pdf(law, Long{x})), 64,
                         8 + std::abs(x - mean(law)) * mean(law) / variance(law) / 16);
    }
  }
}

}  // namespace

TEMPLATE_TEST_CASE("pow, lgamma and the normal distribution function are as good as they say", "",
                   float, double) {
  using Real = TestType;
  std::vector<Real> arguments = special_arguments<Real>();
  for (int step = -4000; step <= 4000; ++step) {
    arguments.push_back(static_cast<Real>(step * 0.0101));
  }
  for (const Real x : arguments) {
    INFO("at " << x);
    require_near(math::lgamma(x), x > 0 && x < 1e30F ? laws::lgamma(Long{x}) : std::lgamma(Long{x}),
                 8, x < 0 ? 10 : 0);
    require_near(
        math::normal_cdf(x),
        std::abs(x) < 100 ? cdf(laws::normal_distribution<Long>(), x) : std::erfc(-Long{x}) / 2, 8);
    for (const Real y : {Real{0}, Real{1}, Real{-1}, Real{0.976F}, Real{2}, Real{-3}, Real{7.5F},
                         Real{INFINITY}, Real{NAN}}) {
      INFO("with " << y);
      require_near(math::pow(x, y), std::pow(Long{x}, Long{y}),
                   4 + std::abs(std::isfinite(y) ? y : 0));
    }
  }
}

TEMPLATE_TEST_CASE("the log-densities keep their precision from small parameters to large", "",
                   float, double) {
  using Real = TestType;
  for (const Real size : {Real{0.0625}, Real{1}, Real{7}, Real{300}, Real{2e5}}) {
    for (const Real other : {Real{0.25}, Real{1}, Real{24}, Real{4096}}) {
      INFO("with " << size << " and " << other);
      require_density<Real>(laws::gamma_distribution<Long>(size, other),
                            [&](Real x) { return log_gamma_density(x, size, other); });
      require_density<Real>(laws::beta_distribution<Long>(size, other),
                            [&](Real x) { return log_beta_density(x, size, other); });
      require_density<Real>(laws::normal_distribution<Long>(size, other),
                            [&](Real x) { return log_normal_density(x, size, other); });
      require_density<Real>(
          laws::negative_binomial_distribution<Long>(size, size / (Long{size} + other)),
          [&](Real x) { return log_negative_binomial_mass(x, size, other); });
      const Real chance = other / 8192;
      require_density<Real>(laws::binomial_distribution<Long>(std::ceil(size), chance),
                            [&](Real x) { return log_binomial_mass(x, std::ceil(size), chance); });
    }
    require_density<Real>(laws::poisson_distribution<Long>(size), [&](Real x) {
      return log_negative_binomial_mass(x, Real{INFINITY}, size);
    });
  }
  const Long leaving = -std::expm1(-1.25L);
  require_near(log_euler_multinomial_mass<Real>({30, 41}, 100, 0.25, 2, 3),
               std::log(pdf(laws::binomial_distribution<Long>(100, leaving), 71) *
                        pdf(laws::binomial_distribution<Long>(71, 0.4L), 30)),
               32);
}

TEST_CASE("an impossible value has no density, and a meaningless parameter gives NaN") {
  CHECK(log_binomial_mass(5.0F, 4, 0.5F) == -INFINITY);
  CHECK(log_binomial_mass(1.5F, 4, 0.5F) == -INFINITY);
  CHECK(log_binomial_mass(0.0F, 0, 0.5F) == 0);
  CHECK(log_binomial_mass(4.0F, 4, 1) == Approx(0).margin(1e-6));
  CHECK(log_negative_binomial_mass(0.0F, 3, 0) == Approx(0).margin(1e-6));
  CHECK(log_negative_binomial_mass(1.0F, 3, 0) == -INFINITY);
  CHECK(log_gamma_density(0.0F, 1, 2) == Approx(-std::log(2)));
  CHECK(log_gamma_density(-1.0F, 2, 2) == -INFINITY);
  CHECK(log_beta_density(1.0F, 3, 1) == Approx(std::log(3)));
  CHECK(log_euler_multinomial_mass<float>({3, 3}, 5, 1, 1, 1) == -INFINITY);
  CHECK(std::isnan(log_gamma_density(1.0F, -1, 1)));
  CHECK(std::isnan(log_normal_density(1.0F, 0, -1)));
  CHECK(std::isnan(log_binomial_mass(NAN, 4, 0.5F)));
}

}  // namespace twinbench::tests
