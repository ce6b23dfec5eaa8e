// The distribution tests pass what is right and fail what is known to be wrong.
#include <twinbench/poisson/sample.hpp>
#include <twinbench/poisson/table.hpp>

#include <array>
#include <cmath>
#include <map>
#include <random>

#include "poisson/verdict.hpp"
#include "support/catch.hpp"

namespace twinbench::poisson_checks {
namespace {

std::vector<std::int32_t> draws(double rate, std::size_t size, RandomStream stream = {}) {
  std::vector<std::int32_t> counts(size);
  poisson::sample(poisson::Table(rate), stream, counts);
  return counts;
}

std::string failed_checks(const SampleScores& verdict) {
  std::string names;
  for (const Score& score : verdict.scores) {
    names += score.value <= score_limit ? "" : score.name + ' ';
  }
  return names;
}

std::string failed_checks(double rate, const std::vector<std::int32_t>& counts) {
  return failed_checks(judge_one_rate(rate, poisson_law(rate), counts));
}

/// Marsaglia's generator, whose state is filled by Knuth's linear recurrence.
class Xorshift128 {
 public:
  explicit Xorshift128(std::uint64_t seed) {
    for (std::size_t word = 0; word < state_.size(); ++word) {
      seed = 1812433253 * (seed ^ (seed >> 30)) + word + 1;
      state_[word] = static_cast<std::uint32_t>(seed);
    }
  }

  /// Has 27 bits of one word and 26 of the next.
  double uniform() {
    const double high = (next() >> 5) * 0x1p-27;
    return high + (next() >> 6) * 0x1p-53;
  }

 private:
  std::uint32_t next() {
    const auto [oldest, second, third, newest] = state_;
    const std::uint32_t mixed = oldest ^ (oldest << 11);
    state_ = {second, third, newest, newest ^ (newest >> 19) ^ mixed ^ (mixed >> 8)};
    return state_.back();
  }

  std::array<std::uint32_t, 4> state_{};
};

/// Hörmann's PTRS (1993), for a rate of at least 10.
std::int32_t transformed_rejection(double rate, Xorshift128 random) {
  const double width = 0.931 + 2.53 * std::sqrt(rate);
  const double tail = 0.02483 * width - 0.059;
  while (true) {
    const double centred = random.uniform() - 0.5;
    const double height = random.uniform();
    const double margin = 0.5 - std::abs(centred);
    const double count = std::floor((2 * tail / margin + width) * centred + rate + 0.43);
    const double hat = (1.1239 + 1.1328 / (width - 3.4)) / (tail / (margin * margin) + width);
    const bool squeezed = margin >= 0.07 && height <= 0.9277 - 3.6224 / (width - 2);
    if (squeezed || (count >= 0 && std::log(height * hat) <=
                                       count * std::log(rate) - rate - std::lgamma(count + 1))) {
      return static_cast<std::int32_t>(count);
    }
  }
}

}  // namespace

using tests::mentions;

TEST_CASE("right draws exceed a score no more often than its bound allows, at small sizes too") {
  constexpr int trials = 2000;
  constexpr double score = 3.5;
  for (const double rate : {0.0, 1e-4, 0.5, 30.0}) {
    const Law law = poisson_law(rate);
    for (const std::size_t size : {1, 20, 1000}) {
      std::map<std::string, int> exceeded;
      for (std::uint64_t seed = 0; seed < trials; ++seed) {
        for (const Score& one : judge_one_rate(rate, law, draws(rate, size, {seed})).scores) {
          exceeded[one.name] += one.value <= score ? 0 : 1;
          exceeded["any limit"] += one.value <= score_limit ? 0 : 1;
        }
      }
      for (const auto& [name, count] : exceeded) {
        INFO(name << " at rate " << rate << " and size " << size);
        const int sides = name == "neighbours" ? 12 : 2;
        CHECK(count <= (name == "any limit" ? 0 : trials * sides * std::exp(-score * score / 2)));
      }
    }
  }
}

TEST_CASE("a rounded normal at rate 1e4 fails") {
  std::mt19937_64 random(1);
  std::normal_distribution normal(1e4, 100.0);
  std::vector<std::int32_t> counts(1 << 24);
  std::ranges::generate(counts, [&] { return static_cast<int>(std::lround(normal(random))); });
  CHECK_THAT(failed_checks(1e4, counts), mentions("skewness"));
}

TEST_CASE("a count's step, worked out alone, agrees with the whole law") {
  for (const double rate : {1e-3, 3.0, 1000.0, 1000.5, 1e5, 1e9}) {
    const Law law = poisson_law(rate);
    double below = 0;
    double worst = 0;
    for (std::size_t cell = 0; cell < law.probabilities.size(); ++cell) {
      const double at = law.probabilities[cell];
      const CountChances step = poisson_chances(rate, law.first + static_cast<std::int64_t>(cell));
      worst = std::max({worst, std::abs(step.at / at - 1), std::abs(step.below - below) * 1e4});
      below += at;
    }
    INFO("rate " << rate);
    CHECK(worst < 1e-5);
  }
}

TEST_CASE("the exact chance that a right total fails is below the bound") {
  for (const double expected : {1e-6, 0.01, 0.5, 20.0, 500.0, 1e5}) {
    const Law law = poisson_law(expected);
    double chance = 0;
    for (std::size_t cell = 0; cell < law.probabilities.size(); ++cell) {
      const auto total = static_cast<double>(law.first) + static_cast<double>(cell);
      chance += poisson_score(total, expected) > score_limit ? law.probabilities[cell] : 0;
    }
    CHECK((chance > 0 && chance < 3e-8));
  }
}

TEST_CASE("each check catches the fault that it is there for") {
  constexpr std::size_t size = 1 << 20;
  std::mt19937 random(1);
  const auto spoilt = [&](double rate, const auto& change) {
    std::vector<std::int32_t> counts = draws(rate, size);
    for (std::size_t index = 4; index < size; ++index) {
      change(counts[index], index);
    }
    return failed_checks(rate, counts);
  };
  CHECK(failed_checks(30, draws(30, size)).empty());
  CHECK_THAT(failed_checks(30, draws(30.05, size)), mentions("mean"));
  CHECK_THAT(failed_checks(30, std::vector(size, 30)), mentions("variance"));
  CHECK(failed_checks(0, {0, -1}) == "range mean ");
  CHECK(spoilt(30, [](int& count, std::size_t index) { count = index == 99 ? 85 : count; }) ==
        "range ");
  CHECK(spoilt(1e6, [&](int& count, std::size_t) { count &= ~1; }) == "chi_square ");
  std::normal_distribution normal(1000.0, std::sqrt(1000.0));
  CHECK_THAT(
      spoilt(1000, [&](int& count,
                       std::size_t) { count = static_cast<int>(std::lround(normal(random))); }),
      mentions("skewness"));
  for (const std::size_t lag : lags) {
    CHECK(spoilt(30, [&](int& count, std::size_t) {
            count = random() % 50 == 0 ? *(&count - lag) : count;
          }) == "neighbours ");
  }
}

TEST_CASE("draws at mixed rates pass when right, tabulated or not, and fail when wrong") {
  std::vector<double> rates(1 << 20);
  for (std::size_t index = 0; index < rates.size(); ++index) {
    rates[index] = index % 50 == 0 ? 0 : std::pow(10.0, random_word({8}, index) % 256 / 50.0 - 2);
  }
  std::vector<std::int32_t> right(rates.size());
  poisson::sample(rates, {}, right);
  for (const Laws& laws : {tabulate<double>(rates), Laws{}}) {
    const auto failures = [&](const auto& change) {
      std::vector<std::int32_t> counts = right;
      std::ranges::transform(counts, rates, counts.begin(), change);
      return failed_checks(judge_own_rates<double>(rates, laws, counts));
    };
    std::mt19937 random(1);
    CHECK(failures([](int count, double /*rate*/) { return count; }).empty());
    CHECK_THAT(failures([](int count, double rate) { return rate == 0 ? 1 : count; }),
               mentions("range"));
    CHECK_THAT(failures([&](int count, double rate) {
                 return rate < 20 ? count
                                  : static_cast<int>(std::lround(
                                        std::normal_distribution(rate, std::sqrt(rate))(random)));
               }),
               mentions("skewness"));
  }
}

TEST_CASE("draws from neighbouring seeds and successive streams are uncorrelated") {
  for (const RandomStream other : {RandomStream{1, 0}, RandomStream{0, 1}, RandomStream{0, 0}}) {
    const std::vector<std::int32_t> left = draws(30, 1 << 18);
    const std::vector<std::int32_t> right = draws(30, left.size(), other);
    std::vector<std::int32_t> woven;
    for (std::size_t index = 0; index < left.size(); ++index) {
      woven.insert(woven.end(), {left[index], right[index]});
    }
    CHECK(failed_checks(30, woven).empty() == (other.seed != 0 || other.id != 0));
  }
}

TEST_CASE("a generator for each draw, seeded as CuPy's are, fails unless the seeds are hashed") {
  const auto failures = [](const auto& seed_of) {
    std::vector<std::int32_t> counts(100'000'000);
    for (std::size_t index = 0; index < counts.size(); ++index) {
      counts[index] = transformed_rejection(30, Xorshift128(seed_of(index)));
    }
    return failed_checks(30, counts);
  };
  // The correlation is so faint that some first seeds score just under the limit.
  CHECK(failures([](std::size_t index) { return 200'000'000 + index; }) == "neighbours ");
  CHECK(failures([](std::size_t index) { return random_word({1}, index); }).empty());
}

TEST_CASE("the mean and variance are those of the draws") {
  const Moments found = moments(std::vector{1'000'000'001, 1'000'000'002, 1'000'000'006});
  CHECK(found.mean == 1'000'000'003);
  CHECK(found.variance == Approx(7));
}

}  // namespace twinbench::poisson_checks
