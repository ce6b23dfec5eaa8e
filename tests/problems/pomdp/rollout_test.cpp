#include <twinbench/pomdp/exact.hpp>
#include <twinbench/pomdp/qmdp.hpp>
#include <twinbench/pomdp/reference.hpp>
#include <twinbench/pomdp/rollout.hpp>

#include <bit>
#include <cmath>

#include "examples/own_pomdp/library/model.hpp"
#include "models.hpp"
#include "support/catch.hpp"

namespace twinbench::tests {
namespace {

template <class Model>
void check_same_rollouts(const Model& model, const pomdp::Policy& policy) {
  const pomdp::Episodes episodes{1301, 31};
  const RandomStream stream{0x123456789ABCDEF, 3};
  std::vector<float> expected(episodes.count);
  const pomdp::Totals totals = pomdp::reference_rollout(model, policy, episodes, stream, expected);
  for (const InstructionSet set : instruction_sets) {
    for (const int threads : {1, 3}) {
      if (is_supported(set)) {
        std::vector<float> returns(episodes.count);
        CHECK(pomdp::rollout(model, policy, episodes, stream, returns, {threads, set}) == totals);
        CHECK(returns == expected);
      }
    }
  }
}

void check_law(const pomdp::Totals& totals, double episodes, const pomdp::ReturnLaw& law) {
  CHECK(totals.mean(episodes) == Approx(law.mean).margin(5 * std::sqrt(law.variance / episodes)));
  CHECK(totals.standard_error(episodes) ==
        Approx(std::sqrt(law.variance / episodes)).epsilon(0.03));
  CHECK(totals.steps / episodes == Approx(law.mean_steps).epsilon(0.02));
}

}  // namespace

TEST_CASE("rollouts have the same bits for any threads and instruction set") {
  const pomdp::Tables corridor(pomdp::parse_pomdp(corridor_text()));
  const pomdp::Controller watchful{.observations = 3, .graph = {1, 0, 0, 1, 0, 0, 1, 0}};
  check_same_rollouts(pomdp::Tiger(), pomdp::random_policy());
  check_same_rollouts(pomdp::Tiger(), lead_by_two().policy());
  check_same_rollouts(pomdp::RockSample(), pomdp::random_policy());
  check_same_rollouts(pomdp::RockSample(), check_from_afar().policy());
  check_same_rollouts(corridor.model(), pomdp::fixed_policy(1));
  check_same_rollouts(corridor.model(), watchful.policy());
  check_same_rollouts(Machine(), pomdp::random_policy());
}

TEST_CASE("rollouts follow the exact law on the largest grid, and with rewards by observation") {
  pomdp::RockSampleParameters grid{.size = 15, .start = {13, 14}, .rocks = {}, .penalty = 1};
  for (int rock = 0; rock < pomdp::RockSample::max_rocks; ++rock) {
    grid.rocks.push_back({14 - rock % 5, 14 - rock / 5});
  }
  grid.good_probability = 0.8;
  check_law(pomdp::rollout(pomdp::RockSample(grid), {}, {200'000, 30}, {1}), 2e5,
            pomdp::evaluate(grid, {}, 30).value());
  const pomdp::SparseModel corridor = pomdp::parse_pomdp(corridor_text());
  check_law(pomdp::rollout(pomdp::Tables(corridor).model(), {}, {200'000, 30}, {1}), 2e5,
            pomdp::evaluate(corridor, {}, 30).value());
}

TEST_CASE("QMDP's rollouts follow the law of its tree of beliefs") {
  const pomdp::Qmdp policy(pomdp::parse_pomdp(corridor_text()), 8);
  const pomdp::Totals totals = pomdp::rollout(policy, {100'000, 8}, {1}, {}, {.threads = 3});
  check_law(totals, 1e5,
            pomdp::evaluate(policy.model(), policy.as_controller()->policy(), 8).value());
  CHECK(pomdp::reference_rollout(policy, {100'000, 8}, {1}) == totals);
}

TEST_CASE("a lane whose episode has ended earns nothing more, and counts no steps") {
  // The rover leaves at its first move east. A lane that went on would be paid for leaving again.
  const pomdp::RockSample rover({.size = 1, .start = {}, .rocks = {}, .penalty = 0, .discount = 1});
  const pomdp::Totals totals = pomdp::rollout(rover, {}, {100'000, 1000}, {1});
  CHECK(totals.returns == 1e6);
  CHECK(totals.steps == Approx(5e5).epsilon(0.02));
}

TEST_CASE("streams that differ in seed or id give other episodes") {
  const auto totals = [](RandomStream stream) {
    return pomdp::rollout(pomdp::Tiger(), {}, {100}, stream);
  };
  CHECK_FALSE(totals({1, 0}) == totals({1, 1}));
  CHECK_FALSE(totals({1, 0}) == totals({1 + (1ULL << 32), 0}));
}

TEST_CASE("a step that draws many words gets words that no other step has") {
  std::vector<std::uint32_t> seen;
  const auto draw_from = [&](auto supply) {
    for (std::uint32_t step = 0; step < 6; ++step) {
      seen.push_back(supply.advance(step));
      pomdp::Random<> random = supply.for_model();
      for (int word = 0; word < 9; ++word) {
        seen.push_back(random());
      }
    }
  };
  draw_from(pomdp::detail::StepWords<pomdp::Tiger>(1, {0, 0, 0, 0}));
  draw_from(pomdp::detail::StepWords<Machine>(1, {1, 0, 0, 0}));
  std::ranges::sort(seen);
  CHECK(std::ranges::adjacent_find(seen) == seen.end());
}

TEST_CASE("a step can draw standard normals and exponentials") {
  constexpr std::uint32_t steps = 20'000;
  pomdp::detail::StepWords<Machine> supply(1, {0, 0, 0, 0});
  double sum = 0;
  double squares = 0;
  double waits = 0;
  for (std::uint32_t step = 0; step < steps; ++step) {
    supply.advance(step);
    pomdp::Random<> random = supply.for_model();
    const double normal = random.normal();
    sum += normal;
    squares += normal * normal;
    waits += random.exponential();
  }
  CHECK(sum / steps == Approx(0).margin(0.03));
  CHECK(squares / steps == Approx(1).margin(0.04));
  CHECK(waits / steps == Approx(1).margin(0.03));
}

TEST_CASE("a random legal action is each set bit in turn") {
  for (const std::uint32_t bits : {1U, 1U << 31, ~0U, 0x80010001U, 0x1FE7U, 0xA5C30F96U}) {
    const int count = std::popcount(bits);
    std::uint32_t left = bits;
    for (int rank = 0; rank < count; ++rank, left &= left - 1) {
      const auto word = static_cast<std::uint32_t>((rank + 0.5) / count * 0x1p32);
      CHECK(static_cast<int>(pomdp::detail::random_bit(bits, word)) == std::countr_zero(left));
    }
  }
}

TEST_CASE("arguments out of range are refused with the cause") {
  const pomdp::Tiger tiger;
  std::vector<float> returns(3);
  CHECK_THROWS_WITH(pomdp::Tiger({.accuracy = NAN}), mentions("accuracy must be from 0 to 1"));
  CHECK_THROWS_WITH(pomdp::RockSample({.size = 16}), mentions("size must be from 1 to 15"));
  CHECK_THROWS_WITH(pomdp::RockSample({.size = 6}), mentions("rock at (6, 3) is off the grid"));
  CHECK_THROWS_WITH(pomdp::RockSample({.rocks = {{1, 1}, {1, 1}}}), mentions("two rocks"));
  CHECK_THROWS_WITH(pomdp::rollout(tiger, pomdp::fixed_policy(3), {}, {}), mentions("from 0 to 2"));
  CHECK_THROWS_WITH(pomdp::rollout(tiger, {}, {0}, {}), mentions("episodes"));
  CHECK_THROWS_WITH(pomdp::rollout(tiger, {}, {4}, {}, returns), mentions("room for 3 returns"));
  pomdp::SparseModel model = pomdp::parse_pomdp(corridor_text());
  model.sensor.elements[0].probability = 0.5;
  CHECK_THROWS_WITH(pomdp::Tables(model), mentions("row 0 of sensor sums to 0.7"));
}

}  // namespace twinbench::tests
