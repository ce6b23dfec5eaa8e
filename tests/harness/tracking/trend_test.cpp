#include <cmath>
#include <random>

#include "support/catch.hpp"
#include "tracking/trend.hpp"

namespace twinbench::harness {
namespace {

/// Nights with normal noise, a share of which are slower by 10 to 50%.
class NoisyNights {
 public:
  explicit NoisyNights(std::uint64_t seed, double noise = 0.01, double disturbed = 0)
      : random_(seed), noise_(noise), disturbed_(disturbed) {}

  NoisyNights& add(int count, double level) {
    for (int night = 0; night < count; ++night) {
      const bool slow = std::bernoulli_distribution(disturbed_)(random_);
      values.push_back(level * std::normal_distribution(1.0, noise_)(random_) *
                       (slow ? std::uniform_real_distribution(1.1, 1.5)(random_) : 1));
    }
    return *this;
  }

  NoisyNights& flip(int count, double low, double high) {
    for (int night = 0; night < count; ++night) {
      add(1, random_() % 2 == 0 ? low : high);
    }
    return *this;
  }

  [[nodiscard]] Trend trend(double threshold = default_threshold) const {
    return {values, false, threshold};
  }
  [[nodiscard]] bool slower() const { return trend().slowdown().has_value(); }

  std::vector<double> values;

 private:
  std::mt19937_64 random_;
  double noise_;
  double disturbed_;
};

}  // namespace

// scripts/measure/tracking.py is the long version of these two.
TEST_CASE("95% of 5% slowdowns are caught on their third night") {
  int caught = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    caught += NoisyNights(seed, 0.01, 0.02).add(25, 1).add(3, 1.05).slower() ? 1 : 0;
  }
  CHECK(caught >= 1900);
}

TEST_CASE("ten thousand nights without a change raise at most one alarm") {
  int alarms = 0;
  for (int seed = 0; seed < 10'000; ++seed) {
    alarms += NoisyNights(seed, 0.01, 0.02).add(25, 1).slower() ? 1 : 0;
  }
  CHECK(alarms <= 1);
}

TEST_CASE("a creep of 0.3% a night is caught within thirty nights, and shows as a change") {
  for (int seed = 0; seed < 50; ++seed) {
    NoisyNights nights(seed, 0.01, 0.02);
    nights.add(25, 1);
    for (int night = 1; night <= 30; ++night) {
      nights.add(1, std::pow(1.003, night));
    }
    CHECK((nights.slower() && !nights.trend().changes().empty()));
  }
}

TEST_CASE(
    "a creep is mostly called gradual, and a step is not, so that no commit is blamed amiss") {
  int creeps = 0;
  int steps = 0;
  for (int seed = 0; seed < 100; ++seed) {
    NoisyNights nights(seed);
    nights.add(25, 1);
    for (int night = 1; night <= 40; ++night) {
      nights.add(1, std::pow(1.003, night));
    }
    creeps += nights.trend().slowdown().value().gradual ? 1 : 0;
    steps += NoisyNights(seed).add(25, 1).add(6, 1.05).trend().slowdown().value().gradual ? 1 : 0;
  }
  CHECK(creeps > 75);
  CHECK(steps <= 2);
}

TEST_CASE("one outlier is no change, however large and wherever it falls") {
  for (const double outlier : {0.001, 0.7, 0.96, 1.3, 1000.0}) {
    for (std::size_t at = 0; at < 20; ++at) {
      NoisyNights nights(at);
      nights.add(20, 1).values[at] *= outlier;
      INFO(outlier << " at " << at);
      CHECK((!nights.slower() && nights.trend().changes().empty()));
    }
  }
}

TEST_CASE("one huge outlier does not hide a step") {
  for (const double outlier : {1e-3, 1e3}) {
    for (std::size_t at = 0; at < 32; ++at) {
      NoisyNights nights(at);
      nights.add(25, 1).add(7, 1.06).values[at] *= outlier;
      const std::vector<Change> changes = nights.trend().changes();
      INFO(outlier << " at " << at);
      REQUIRE(changes.size() == 1);
      CHECK(changes[0].index == Approx(25).margin(2));
      CHECK(changes[0].ratio == Approx(1.06).margin(0.02));
      CHECK(nights.slower());
    }
  }
}

TEST_CASE("a slowdown counts until it recovers, and a speed-up never does") {
  CHECK_FALSE(NoisyNights(1).add(25, 1).add(10, 0.8).slower());
  CHECK(NoisyNights(1).add(25, 1).add(300, 1.06).slower());
  CHECK_FALSE(NoisyNights(1).add(25, 1).add(10, 1.2).add(3, 1).slower());
  CHECK(NoisyNights(1).add(25, 1).add(10, 1.2).add(10, 1.1).slower());
  CHECK(NoisyNights(1).add(25, 1).add(10, 0.8).add(10, 1).slower());
  CHECK_FALSE(NoisyNights(1).add(25, 1).add(3, 0.9).add(10, 1).slower());

  const std::vector<double> falling = NoisyNights(1).add(25, 1).add(10, 0.8).values;
  CHECK(Trend(falling, true, default_threshold).slowdown().value().ratio ==
        Approx(0.8).margin(0.01));
  CHECK_FALSE(Trend(NoisyNights(1).add(25, 1).add(10, 1.2).values, true, 0.03).slowdown());
}

TEST_CASE("the threshold applies to the step, not to each night") {
  NoisyNights above(2, 0.015);
  above.add(60, 1).add(60, 1.04);
  CHECK(*std::min_element(above.values.end() - 10, above.values.end()) < 1.03);
  CHECK(above.slower());
  CHECK_FALSE(above.trend(0.05).slowdown());

  NoisyNights below(2, 0.015);
  below.add(60, 1).add(60, 1.02);
  CHECK_FALSE(below.slower());
  CHECK(below.trend(0.01).slowdown());
  CHECK(NoisyNights(2, 0.002)
            .add(30, 1)
            .add(30, 1.02)
            .add(30, 1.04)
            .trend()
            .slowdown()
            .value()
            .gradual);
}

TEST_CASE("a series that flips between two levels is unstable, and can still get slower") {
  for (int seed = 0; seed < 20; ++seed) {
    NoisyNights nights(seed);
    nights.flip(80, 1, 1.2).add(4, 1.2);
    REQUIRE(nights.trend().flips());
    CHECK(nights.trend().value_at(nights.trend().flips()->high) == Approx(1.2).margin(0.01));
    CHECK_FALSE(nights.slower());
    CHECK(nights.flip(10, 2, 2.4).slower());
    CHECK(nights.flip(150, 2, 2.4).slower());
  }
  NoisyNights spells(1);
  for (int spell = 0; spell < 5; ++spell) {
    spells.add(8, 1).add(8, 1.2);
  }
  CHECK((spells.trend().flips() && !spells.slower()));
  CHECK(spells.add(20, 1.2).slower());  // it has settled at the slow level
  CHECK(NoisyNights(1).add(20, 1).add(10, 1.2).add(20, 1).add(5, 1.2).slower());
}

TEST_CASE("a machine that grows noisier raises no alarm") {
  int alarms = 0;
  for (int seed = 0; seed < 20; ++seed) {
    NoisyNights nights(seed, 0.003);
    const std::vector<double> noisy = NoisyNights(seed + 100, 0.06).add(100, 1).values;
    nights.add(300, 1);
    nights.values.insert(nights.values.end(), noisy.begin(), noisy.end());
    alarms += nights.slower() ? 1 : 0;
  }
  CHECK(alarms <= 1);
}

}  // namespace twinbench::harness
