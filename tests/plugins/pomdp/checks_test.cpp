// Right results pass the checks, at small sizes too, and known faults fail them.
#include <twinbench/pomdp/plugin.hpp>
#include <twinbench/pomdp/pomcp.hpp>
#include <twinbench/pomdp/rollout.hpp>
#include <twinbench/pomdp/tables.hpp>

#include <algorithm>

#include "examples/own_pomdp/library/model.hpp"
#include "pomcp_checks.hpp"
#include "problems/pomdp/models.hpp"
#include "rollout_checks.hpp"
#include "support/catch.hpp"

namespace twinbench::tests {
namespace {

namespace checks = pomdp::detail;

/// The names of the checks that failed, each followed by a space.
std::string failures(const std::vector<checks::Score>& scores) {
  std::string names;
  for (const checks::Score& score : scores) {
    names += score.value <= score.limit ? "" : score.name + ' ';
  }
  return names;
}

checks::Facts tiger_facts() {
  return {.outline = checks::outline_of(pomdp::Tiger()),
          .first_preferred = checks::first_preferred(pomdp::Tiger()),
          .tabulate = [] { return pomdp::tabulate(pomdp::TigerParameters{}); },
          .tiger = pomdp::TigerParameters{}};
}

checks::Facts rocksample_facts() {
  return {.outline = checks::outline_of(pomdp::RockSample()),
          .first_preferred = checks::first_preferred(pomdp::RockSample()),
          .tabulate = [] { return pomdp::tabulate(pomdp::RockSampleParameters{}); },
          .rocksample = pomdp::RockSampleParameters{}};
}

struct Played {
  checks::Facts facts;
  pomdp::Search search;
  pomdp::Batch batch;
  pomdp::Results results{};
  checks::Expectation expected = checks::expect_pomcp(facts, batch.horizon);
  std::optional<checks::Regret> regret{};

  template <class Model>
  Played& by(const Model& model, std::uint64_t seed = 1) {
    results = pomdp::Pomcp<Model>({{model, search}}, batch).run({seed});
    return *this;
  }

  std::string judge() {
    checks::PomcpJudge judge(checks::convert_results<checks::ResultSpans>(
                                 results, [](const auto& array) { return std::span(array); }),
                             batch, 1);
    regret = judge.add(0, facts, search, expected);
    return failures(judge.scores());
  }
};

/// Real episodes of Tiger, with plausible trees, by a planner that looks at the state on one move
/// in `period` and otherwise listens.
void peek(Played& played, int period) {
  const pomdp::Tiger tiger;
  const pomdp::Batch& batch = played.batch;
  pomdp::Results& results = played.by(tiger).results;
  for (std::size_t episode = 0; episode < batch.episodes; ++episode) {
    pomdp::Random<> random(9, {static_cast<std::uint32_t>(episode), 0, 0, 0});
    auto state = tiger.start(random);
    results.returns[episode] = 0;
    float weight = 1;
    for (int move = 0; move < batch.horizon; ++move, weight *= tiger.discount) {
      const std::uint32_t safe =
          state.side == 0 ? pomdp::Tiger::open_right : pomdp::Tiger::open_left;
      const std::uint32_t action = move % period == period - 1 ? safe : pomdp::Tiger::listen;
      const pomdp::Outcome<> outcome = tiger.step(state, action, random);
      results.actions[episode * batch.horizon + move] = static_cast<int>(action);
      results.observations[episode * batch.horizon + move] = static_cast<int>(outcome.observation);
      results.rewards[episode * batch.horizon + move] = outcome.reward;
      results.returns[episode] += weight * outcome.reward;
    }
    results.root_values[episode * 3] = 1000;
  }
}

}  // namespace

TEST_CASE("right rollouts pass at any size, and wrong ones do not") {
  const pomdp::Controller controller = check_from_afar();
  const pomdp::Policy policy = controller.policy();
  const checks::Expectation expected = checks::expect_rollouts(rocksample_facts(), policy, 100);
  const auto judge = [&](const pomdp::RockSampleParameters& grid, std::uint32_t count,
                         std::uint64_t seed = 1, pomdp::Totals error = {}) {
    std::vector<float> returns(count);
    const pomdp::Totals totals =
        pomdp::rollout(pomdp::RockSample(grid), policy, {count}, {seed}, returns);
    return failures(checks::judge_rollouts(expected, {count}, totals + error, returns));
  };
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    REQUIRE(judge({}, 1U << seed % 12, seed).empty());
  }
  CHECK(judge({}, 100'000).empty());
  // exp(-distance / 20) in place of 2^(-distance / 20).
  CHECK_THAT(judge({.half_efficiency_distance = 13.86}, 100'000), mentions("mean"));
  CHECK_THAT(judge({}, 100'000, 1, {.steps = 1e6}), mentions("steps"));
  CHECK_THAT(judge({}, 100'000, 1, {.squared_returns = 3e5}), mentions("variance"));
  CHECK_THAT(judge({}, 100'000, 1, {.returns = 1}), mentions("range"));
  CHECK(failures(checks::judge_rollouts(expected, {10}, {NAN, NAN, NAN}, {})) ==
        "range mean variance steps ");
}

TEST_CASE("where QMDP has too many beliefs to list, its return is bounded") {
  const checks::Facts facts{.tabulate = [] {
    return pomdp::parse_pomdp(std::string(tiger_text) +
                              "T: listen 0.9 0.1 0.2 0.8 R: listen:*:*:* 5");
  }};
  const checks::Expectation expected = checks::expect_rollouts(facts, std::nullopt, 100);
  REQUIRE(expected.bounds.has_value());
  CHECK(failures(checks::judge_rollouts(expected, {1000}, {1e5, 1e7, 1e5}, {})).empty());
  CHECK_THAT(failures(checks::judge_rollouts(expected, {1000}, {3e5, 9e7, 1e5}, {})),
             mentions("upper_bound"));
}

TEST_CASE("right episodes of POMCP pass at any size") {
  const pomdp::Search search{.simulations = 32,
                             .exploration = 20,
                             .particles = 32,
                             .informed = GENERATE(true, false),
                             .parallel_simulations = GENERATE(1, 6)};
  const pomdp::SparseModel corridor = pomdp::parse_pomdp(corridor_text());
  const pomdp::Tables tables(corridor);
  for (const std::uint32_t count : {1U, 6U, 200U}) {
    Played tiger{tiger_facts(), search, {count, 12, count}};
    Played rover{rocksample_facts(), search, {count, 12, count}};
    Played walker{{.outline = checks::outline_of(tables.model()),
                   .tabulate = [] { return pomdp::parse_pomdp(corridor_text()); }},
                  search,
                  {count, 12, count}};
    for (std::uint64_t seed = 0; seed < 200 / count + 2; ++seed) {
      REQUIRE(tiger.by(pomdp::Tiger(), seed).judge().empty());
      REQUIRE(rover.by(pomdp::RockSample(), seed).judge().empty());
      REQUIRE(walker.by(tables.model(), seed).judge().empty());
    }
  }
}

TEST_CASE("a planner that peeks at the tiger fails, even if it does so rarely") {
  Played played{tiger_facts(), {.simulations = 8}, {100, 20, 100}};
  peek(played, 2);
  CHECK(played.judge() == "rewards optimum ");
  played.batch = {1000, 20, 1000};
  peek(played, 4);  // it has listened three times, so it is rarely told much that it does not know
  CHECK_THAT(played.judge(), mentions("rewards") && mentions("optimum"));
}

TEST_CASE("knowledge that reads the hidden state is given only the belief's, and so cannot peek") {
  struct Peeking : pomdp::Tiger {
    [[nodiscard]] static std::uint32_t preferred_actions(const State<std::uint32_t>& state) {
      return 1U << (open_right - state.side);
    }
  };
  Played played{tiger_facts(), {.simulations = 1}, {200, 20, 200}};
  played.facts.first_preferred = 0;
  played.results = pomdp::reference_pomcp<Peeking>({{Peeking(), played.search}}, played.batch, {1});
  CHECK(played.judge().empty());
  CHECK(pomdp::totals_of(played.results, played.batch, 0).mean(200) < -400);
}

TEST_CASE("POMCP with a wrong sensor fails, though its world and its planner agree") {
  Played tiger{tiger_facts(),
               {.simulations = 32, .exploration = 110, .rollout_action = 0},
               {1000, 20, 1000}};
  CHECK_THAT(tiger.by(pomdp::Tiger({.accuracy = 0.8})).judge(), mentions("observations"));
  Played rover{rocksample_facts(),
               {.simulations = 16, .exploration = 10, .particles = 64},
               {4000, 40, 4000}};
  CHECK_THAT(rover.by(pomdp::RockSample({.half_efficiency_distance = 13.86})).judge(),
             mentions("observations"));
}

TEST_CASE("each fault in a record, a tree or a history is found") {
  Played right{
      rocksample_facts(), {.simulations = 64, .exploration = 10, .informed = false}, {40, 30, 4}};
  right.by(pomdp::RockSample());
  const auto judge_after = [&](void (*spoil)(pomdp::Results&)) {
    Played played = right;
    spoil(played.results);
    return played.judge();
  };
  using pomdp::Results;
  CHECK(judge_after([](Results& all) { all.returns[0] += 0.1F; }) == "records ");
  CHECK(judge_after([](Results& all) { all.moves[39] = 0; }) == "records ");
  CHECK(judge_after([](Results& all) { all.actions[0] = 13; }) == "records ");
  CHECK(judge_after([](Results& all) { ++all.root_visits[0]; }) == "trees ");
  CHECK(judge_after([](Results& all) { all.nodes[0] = 66; }) == "trees ");
  CHECK(judge_after([](Results& all) { all.root_values[all.actions[0]] = -1e3; }) == "trees ");
  CHECK(judge_after([](Results& all) {
          const int other = all.actions[0] == 0 ? 1 : 0;
          all.root_visits[all.actions[0]] += std::exchange(all.root_visits[other], 0);
          all.root_values[other] = 0;
        }) == "trees ");
  CHECK(judge_after([](Results& all) { all.observations[0] = 3; }) == "histories ");
  CHECK_THAT(judge_after([](Results& all) { all.actions[0] = 3; }), mentions("histories"));
  CHECK_THAT(judge_after([](Results& all) { std::fill_n(all.returns.begin() + 4, 36, 99); }),
             mentions("upper_bound"));
}

TEST_CASE("POMCP on Tiger has a regret under 0.15 a move at 16,384 simulations") {
  Played played{
      tiger_facts(), {.simulations = 16384, .exploration = 110, .rollout_action = 0}, {32, 20, 32}};
  CHECK(played.by(pomdp::Tiger()).judge().empty());
  CHECK(played.regret->per_move < 0.15);
  played.search.simulations = 64;
  CHECK(played.by(pomdp::Tiger()).judge().empty());
  CHECK(played.regret->per_move > 0.3);
}

TEST_CASE("a user's model that comes with matrices is held to their exact law") {
  const pomdp::Description<Machine> description{
      .make = [](const pomdp::Values&) { return Machine{.wear = 0}; },
      .tabulate =
          [](const pomdp::Values&) {
            return pomdp::parse_pomdp(
                "discount: 0.95 states: 1 actions: 3 observations: 2 T: * identity O: * 1 0 "
                "O: 0 0.9 0.1 R: 0 : 0 1 -1 R: 1 : * : * : * -0.2 R: 2 : * : * : * -3");
          }};
  const TwinbenchCall call{};
  const checks::Expectation expected = checks::expect_rollouts(
      checks::facts_of(description, pomdp::Values(sdk::Arguments(call))), pomdp::Policy{}, 100);
  const auto judge = [&](const Machine& machine) {
    const pomdp::Totals totals = pomdp::reference_rollout(machine, {}, {10'000}, {1});
    return failures(checks::judge_rollouts(expected, {10'000}, totals, {}));
  };
  CHECK(judge({.wear = 0}).empty());
  CHECK_THAT(judge({.wear = 0.2}), mentions("mean"));
}

TEST_CASE("at most 16 values of a batch are tested, among them the first and the last") {
  for (const std::size_t jobs : {1, 2, 16, 17, 1000}) {
    std::size_t tested = 0;
    for (std::size_t job = 0; job < jobs; ++job) {
      tested += checks::is_tested(job, jobs) ? 1 : 0;
    }
    CHECK(tested == std::min<std::size_t>(jobs, 16));
    CHECK(checks::is_tested(jobs - 1, jobs));
  }
}

}  // namespace twinbench::tests
