#include <twinbench/common/math.hpp>
#include <twinbench/common/uniform.hpp>

#include <cmath>
#include <numbers>
#include <random>

#include "support/catch.hpp"

namespace twinbench::tests {
namespace {

/// The worst relative error over random arguments, in units of the type's epsilon.
template <class Real>
double worst_error(const auto& argument, const auto& ours, const auto& exact) {
  std::mt19937_64 random(1);
  long double worst = 0;
  for (int trial = 0; trial < 200'000; ++trial) {
    const auto x = static_cast<Real>(argument(std::uniform_real_distribution(-1.0, 1.0)(random)));
    const long double expected = exact(static_cast<long double>(x));
    const long double error = ours(x) == expected ? 0 : std::abs(ours(x) / expected - 1);
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  return static_cast<double>(worst / std::numeric_limits<Real>::epsilon());
}

long double exact_quantile(long double uniform) {
  long double z = std::abs(math::normal_quantile(static_cast<double>(uniform)));
  const long double tail = std::abs(uniform);
  for (int step = 0; step < 3; ++step) {  // Newton's method
    const long double scaled = z / std::numbers::sqrt2_v<long double>;
    const long double gap =
        tail > 0.25 ? (1 - 2 * tail - std::erf(scaled)) / 2 : std::erfc(scaled) / 2 - tail;
    z += gap * std::sqrt(2 * std::numbers::pi_v<long double>) * std::exp(z * z / 2);
  }
  return uniform > 0 ? -z : z;
}

template <class Real>
void check_math() {
  const double reach = is_single<Real> ? 85 : 700;
  const double tail_bits = is_single<Real> ? 32 : 53;
  CHECK(worst_error<Real>([&](double u) { return reach * u * u * u; },
                          [](Real x) { return math::exp(x); },
                          [](long double x) { return std::exp(x); }) < 4);
  CHECK(worst_error<Real>([&](double u) { return 0.001 + std::exp(reach * std::pow(u, 5)); },
                          [](Real x) { return math::log(x); },
                          [](long double x) { return std::log(x); }) < 4);
  CHECK(worst_error<Real>([](double u) { return u < 0 ? 0.9 * u - 0.01 : 3 * u + 0.01; },
                          [](Real x) { return math::log1p_minus_x(x); },
                          [](long double x) { return std::log1p(x) - x; }) < 12);
  CHECK(worst_error<Real>(
            [&](double u) { return std::copysign(0.499 * std::exp2(-tail_bits * u * u), u); },
            [](Real x) { return math::normal_quantile(x); }, exact_quantile) < 4);
  CHECK(math::exp(Real{0}) == 1);
  CHECK(math::exp(Real{-INFINITY}) == 0);
  CHECK(math::log(Real{1}) == 0);
  CHECK(math::log1p_minus_x(Real{1e-6F}) == Approx(-0.5e-12).epsilon(1e-5));
}

}  // namespace

TEST_CASE("the portable math is accurate in float") {
  check_math<float>();
}

TEST_CASE("the portable math is accurate in double") {
  check_math<double>();
}

TEST_CASE("uniforms keep their precision in both tails, and are never 0") {
  CHECK(signed_uniform<float>(0) == 0x1p-33F);
  CHECK(signed_uniform<float>(-1) == -0x1p-33F);
  CHECK(signed_uniform<double>(0, 0) == 0x1p-54);
  CHECK(signed_uniform<double>(-1, -1) == -0x1p-54);
  auto ones = [] { return ~0U; };
  CHECK(draw_exponential<float>(ones) == 0x1p-33F);
}

}  // namespace twinbench::tests
