#include <twinbench/common/binomial.hpp>
#include <twinbench/common/philox.hpp>

#include <cmath>
#include <map>

#include "support/catch.hpp"

namespace twinbench::tests {
namespace {

/// Pearson's statistic as a normal score, after Wilson and Hilferty, over about 100 even groups.
template <class Real>
double binomial_score(double trials, double probability, int draws) {
  std::map<double, double> seen;
  PhiloxEngine source({11}, 0);
  probability = static_cast<Real>(probability);
  for (int draw = 0; draw < draws; ++draw) {
    ++seen[draw_binomial<Real>(trials, probability, source)];
  }
  const double reach = 8 * std::sqrt(trials * probability * (1 - probability)) + 12;
  const double low = std::max(0.0, std::floor(trials * probability - reach));
  const double high = std::min(trials, std::ceil(trials * probability + reach));
  REQUIRE((seen.begin()->first >= low && seen.rbegin()->first <= high));
  double statistic = 0;
  double groups = 0;
  double expected = 0;
  double observed = 0;
  double left = draws;
  for (auto count = static_cast<long>(low); count <= static_cast<long>(high); ++count) {
    const long double successes = count;
    const long double failures = trials - successes;
    const auto mass = static_cast<double>(
        draws * std::exp(std::lgamma(trials + 1.0L) - std::lgamma(successes + 1) -
                         std::lgamma(failures + 1) + successes * std::log(probability + 0.0L) +
                         failures * std::log1p(-probability - 0.0L)));
    expected += mass;
    left -= mass;
    observed += seen[static_cast<double>(count)];
    const double enough = groups == 0 || left < draws / 100.0 ? 50 : draws / 100.0;
    if ((expected >= enough && left >= 50) || count == static_cast<long>(high)) {
      statistic += std::pow(observed - expected, 2) / expected;
      groups += 1;
      expected = observed = 0;
    }
  }
  const double variance = 2 / (9 * (groups - 1));
  return (std::cbrt(statistic / (groups - 1)) - 1 + variance) / std::sqrt(variance);
}

struct Constant {
  std::uint32_t word;
  int calls = 0;

  std::uint32_t operator()() {
    ++calls;
    return word;
  }
};

}  // namespace

TEST_CASE("binomial draws have the exact law by both methods, in float and double") {
  const auto [trials, probability] = GENERATE(table<double, double>({{1, 0.3},
                                                                     {6, 0.45},
                                                                     {20, 0.93},
                                                                     {59, 0.5},
                                                                     {60, 0.5},
                                                                     {1000, 0.0299},
                                                                     {1000, 0.031},
                                                                     {1000, 0.8},
                                                                     {0x1p24, 1e-9 * 300},
                                                                     {0x1p24, 0.37}}));
  INFO(trials << " trials at " << probability);
  CHECK(binomial_score<float>(trials, probability, 400'000) < 5);
  CHECK(binomial_score<double>(trials * (trials > 1e6 ? 100 : 1), probability, 200'000) < 5);
}

TEST_CASE("a binomial draw ends, and in range, whatever the random bits are") {
  // The first word is the uniform 0.999999702, on which a plain float inversion never ends.
  for (const std::uint32_t word :
       {0xFFFFFB00U, 0U, 0x7FFFFFFFU, 0x80000000U, 0xFFFFFFFFU, 0xF8E9FFFFU}) {
    for (const float trials : {6.0F, 64.0F, 1e6F}) {
      Constant source{word};
      const float count = draw_binomial(trials, 0.45F, source);
      CHECK((count >= 0 && count <= trials && count == std::floor(count)));
      CHECK(source.calls <= 129);
    }
  }
}

TEST_CASE("a tiny probability keeps its effect in float") {
  // Ten trials at 1e-9 succeed on 43 of the 2^32 words.
  int successes = 0;
  for (std::uint32_t word = 0; word < 1000; ++word) {
    Constant source{word};
    successes += static_cast<int>(draw_binomial(10.0F, 1e-9F, source));
  }
  CHECK(successes == 43);
  CHECK(binomial_score<float>(1e7, 1e-9, 400'000) < 5);
}

TEST_CASE("certain, impossible and meaningless binomials give the nearest sensible count") {
  PhiloxEngine source({1}, 0);
  CHECK(draw_binomial(7.0F, 1.0F, source) == 7);
  CHECK(draw_binomial(7.0F, 1.5F, source) == 7);
  CHECK(draw_binomial(7.0F, 0.0F, source) == 0);
  CHECK(std::isnan(draw_binomial(7.0F, NAN, source)));
  CHECK(std::isnan(draw_binomial(INFINITY, 0.5F, source)));
  CHECK(draw_binomial(0.0F, 0.9F, source) == 0);
  CHECK(draw_binomial(-3.0F, 0.9F, source) == 0);
}

TEST_CASE("normal draws have the normal law, out to four standard deviations") {
  constexpr int draws = 1'000'000;
  PhiloxEngine source({2}, 0);
  int below[9] = {};
  for (int draw = 0; draw < draws; ++draw) {
    const double value = draw % 2 == 0 ? draw_normal<float>(source) : draw_normal<double>(source);
    for (int edge = -4; edge <= 4; ++edge) {
      below[edge + 4] += value < edge ? 1 : 0;
    }
  }
  for (int edge = -4; edge <= 4; ++edge) {
    const double share = std::erfc(-edge / std::sqrt(2.0)) / 2;
    CHECK(below[edge + 4] ==
          Approx(draws * share).epsilon(0).margin(5 * std::sqrt(draws * share * (1 - share))));
  }
}

TEST_CASE("expm1 is good to 8 units near 0 and far from it") {
  for (int index = -3000; index <= 3000; ++index) {
    const double x = std::copysign(std::pow(1.01, std::abs(index)) * 1e-12, index);
    CHECK(std::abs(math::expm1(x) / std::expm1(x) - 1) < 8 * 0x1p-53);
    CHECK(std::abs(math::expm1(static_cast<float>(x)) / std::expm1(double{static_cast<float>(x)}) -
                   1) < 8 * 0x1p-24);
  }
}

}  // namespace twinbench::tests
