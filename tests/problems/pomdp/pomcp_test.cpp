#include <twinbench/pomdp/pomcp.hpp>
#include <twinbench/pomdp/reference.hpp>
#include <twinbench/pomdp/tables.hpp>

#include <cmath>

#include <twinbench/pomdp/rollout.hpp>
#include "examples/own_pomdp/library/model.hpp"
#include "guessing.hpp"
#include "models.hpp"
#include "support/catch.hpp"

namespace twinbench::tests {
namespace {

template <class Model>
void check_same_episodes(std::vector<pomdp::Job<Model>> jobs) {
  for (std::size_t job = 0, given = jobs.size(); job < given; ++job) {
    for (const int together : {1, 5, 32}) {
      jobs.push_back(jobs[job]);
      jobs.back().search.parallel_simulations = together;
      jobs.back().search.informed = together == 32;
    }
  }
  const pomdp::Batch batch{.episodes = 21, .horizon = 12, .traces = 19};
  const RandomStream stream{0x123456789ABCDEF, 3};
  const pomdp::Results expected = pomdp::reference_pomcp(jobs, batch, stream);
  for (const InstructionSet set : instruction_sets) {
    for (const int threads : {1, 3}) {
      if (is_supported(set)) {
        CHECK(pomdp::Pomcp(jobs, batch, {threads, set}).run(stream) == expected);
      }
    }
  }
}

pomdp::Results play_table(const std::string& text, const pomdp::Search& search,
                          const pomdp::Batch& batch) {
  const pomdp::Tables tables(pomdp::parse_pomdp(text));
  return pomdp::Pomcp<pomdp::TableModel>({{tables.model(), search}}, batch).run({1});
}

}  // namespace

TEST_CASE("POMCP has the bits of its plain form for any threads and instruction set") {
  const pomdp::Search small{.simulations = 90, .depth = 7, .exploration = 8, .particles = 37};
  const pomdp::Search listening{.simulations = 60, .exploration = 110, .rollout_action = 0};
  const pomdp::Search least{.simulations = 1, .depth = 1, .exploration = 0, .particles = 1};
  const pomdp::Tables corridor(pomdp::parse_pomdp(corridor_text()));
  const pomdp::Tables wide(wide_model());
  check_same_episodes<pomdp::Tiger>({{pomdp::Tiger(), listening},
                                     {pomdp::Tiger({.accuracy = 1}), least},
                                     {pomdp::Tiger({.discount = 0.5}), small}});
  check_same_episodes<pomdp::RockSample>({{pomdp::RockSample({.start = {5, 4}}), small},
                                          {pomdp::RockSample(pomdp::rocksample_11_11()), least},
                                          {pomdp::RockSample(pomdp::rocksample_11_11()), small}});
  check_same_episodes<pomdp::TableModel>(
      {{corridor.model(), small},
       {wide.model(), {.simulations = 300, .depth = 3, .particles = 5}}});
  check_same_episodes<Machine>({{Machine(), small}});
  check_same_episodes<Guessing>({{{.leaf = 3}, {.simulations = 50, .depth = 3, .particles = 3}}});
}

TEST_CASE("one search on several threads has the bits of one thread") {
  const std::vector<pomdp::Job<pomdp::RockSample>> jobs{
      {pomdp::RockSample(),
       {.simulations = 3000, .exploration = 10, .particles = 5000, .parallel_simulations = 500}}};
  for (const std::uint32_t episodes : {1, 2}) {
    const pomdp::Batch batch{episodes, 6, episodes};
    CHECK(pomdp::Pomcp(jobs, batch, {5}).run({1}) == pomdp::reference_pomcp(jobs, batch, {1}));
  }
}

TEST_CASE("a group tries every action before it repeats one, and then spreads by virtual visits") {
  const pomdp::Tables wide(wide_model());
  for (const int together : {2, 20, 37}) {
    const pomdp::Search search{.simulations = 37, .parallel_simulations = together};
    CHECK(
        pomdp::Pomcp<pomdp::TableModel>({{wide.model(), search}}, {2, 1, 2}).run({1}).root_visits ==
        std::vector<std::int32_t>(74, 1));
  }
  // Two arms that pay 0 and 1 share their visits as they do under UCB.
  const auto visits = [](int together) {
    return play_table(
               "discount: 1 states: 1 actions: 2 observations: 1 T: * identity O: * uniform R: 1 : "
               "* : * : * 1",
               {.simulations = 4096, .exploration = 20, .parallel_simulations = together},
               {1, 1, 1})
        .root_visits[0];
  };
  CHECK(visits(512) == Approx(visits(1)).epsilon(0.05));
}

TEST_CASE("preferred actions follow the summary, and a leaf counts only before the horizon") {
  for (const int together : {1, 8}) {
    const auto play = [&](int depth, int horizon) {
      const pomdp::Search search{
          .simulations = 64, .depth = depth, .parallel_simulations = together};
      return pomdp::Pomcp<Guessing>({{{.leaf = 100}, search}}, {1, horizon, 1}).run({1});
    };
    CHECK(play(2, 5).root_values[0] == Approx(-0.01 * 1.9 + 0.81 * 100));
    CHECK(play(2, 2).root_values[0] == Approx(-0.01 * 1.9));
    CHECK(play(1, 4).actions == std::vector<std::int32_t>{Guessing::read, Guessing::read,
                                                          Guessing::wait, play(1, 4).actions[3]});
  }
}

TEST_CASE("a long episode's return keeps its digits") {
  const pomdp::Tables steady(
      pomdp::parse_pomdp("discount: 0.9999 states: 1 actions: 1 observations: 1 T: * identity O: * "
                         "uniform R: * : * : * : * 0.1"));
  const auto exact = [](int steps) {
    return Approx(0.1 * (1 - std::pow(0.9999, steps)) / 1e-4).epsilon(3e-6);
  };
  const pomdp::Search search{.simulations = 1, .depth = 1, .particles = 1};
  CHECK(
      pomdp::Pomcp<pomdp::TableModel>({{steady.model(), search}}, {1, 4096}).run({1}).returns[0] ==
      exact(4096));
  const pomdp::Totals totals = pomdp::rollout(steady.model(), {}, {1, 65536}, {1});
  CHECK(totals.returns == exact(65536));
  CHECK(totals == pomdp::reference_rollout(steady.model(), {}, {1, 65536}, {1}));
}

TEST_CASE("a job in a batch gives what it gives alone, however often it is run") {
  const pomdp::Job<pomdp::Tiger> first{pomdp::Tiger({.accuracy = 0.6}), {.simulations = 200}};
  const pomdp::Job<pomdp::Tiger> second{pomdp::Tiger(), {.simulations = 50}};
  const pomdp::Batch batch{.episodes = 20, .horizon = 10};
  pomdp::Pomcp<pomdp::Tiger> both({first, second}, batch);
  CHECK_FALSE(both.run({2}) == both.run({1}));
  CHECK(pomdp::totals_of(both.run({1}), batch, 1) ==
        pomdp::totals_of(pomdp::Pomcp<pomdp::Tiger>({second}, batch).run({1}), batch, 0));
}

TEST_CASE("UCB tries every action before it repeats one") {
  const pomdp::Tables wide(wide_model());
  const pomdp::Batch batch{.episodes = 8, .horizon = 1, .traces = 8};
  const pomdp::Results results = pomdp::Pomcp<pomdp::TableModel>(
                                     {{wide.model(), {.simulations = 37, .exploration = 0}}}, batch)
                                     .run({1});
  CHECK(results.root_visits == std::vector<std::int32_t>(std::size_t{8} * 37, 1));
  // From the west wall, with no rock underfoot, 11 of RockSample's 13 actions are legal.
  const pomdp::Results rover =
      pomdp::Pomcp<pomdp::RockSample>(
          {{pomdp::RockSample(), {.simulations = 11, .informed = false}}}, {1, 1, 1})
          .run({1});
  CHECK(rover.root_visits == std::vector<std::int32_t>{1, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1});
}

TEST_CASE("UCB uses each node's own count, not the root's") {
  // Either first action leads to a choice between 0 and 1, and the second costs so much that it is
  // rarely taken. Its value then shows how often the node below it chose 1.
  const pomdp::Results results = play_table(
      "discount: 1 states: 3 actions: 2 observations: 1 start: 0 T: * : * : 2 1 T: * : 0 0 1 0 "
      "O: * uniform R: 1 : 0 : * : * -2 R: 1 : 1 : * : * 1",
      {.simulations = 20'000, .depth = 2, .exploration = 4, .rollout_action = 0}, {1, 2, 1});
  const int visits = results.root_visits[1];
  REQUIRE(visits > 20);
  REQUIRE(visits < 100);
  std::array counts{1.0, 1.0};  // after one rollout, and one try of each
  for (int own = 2; own < visits - 1; ++own) {
    const double scale = 4 * std::sqrt(std::log(own));
    ++counts[1 + scale / std::sqrt(counts[1]) > scale / std::sqrt(counts[0]) ? 1 : 0];
  }
  CHECK(results.root_values[1] == Approx(-2 + counts[1] / visits).margin(1e-4));
}

TEST_CASE("a tree that gains a node in every simulation fits its pool") {
  const pomdp::Results results = play_table(
      "discount: 1 states: 1 actions: 1 observations: 1 T: * identity O: * uniform "
      "R: * : * : * : * 1",
      {.simulations = 40, .depth = 1000}, {.episodes = 17, .horizon = 50, .traces = 17});
  CHECK(results.nodes == std::vector<std::int32_t>(17, 41));
  CHECK(results.root_values == std::vector<float>(17, 50));
}

TEST_CASE("an observation that is only noise does not split the tree") {
  const std::string text =
      "discount: 1 states: 2 actions: 1 observations: 2 T: * identity R: *:*:*:* 1 O: * ";
  const pomdp::Search search{.simulations = 100, .depth = 3};
  CHECK(play_table(text + "uniform", search, {1, 3, 1}).nodes[0] == 1 + 1 + 1);
  CHECK(play_table(text + "0.6 0.4 0.4 0.6", search, {1, 3, 1}).nodes[0] == 1 + 2 + 4);
}

TEST_CASE("a table's belief is never lost, however few its particles") {
  const pomdp::Results results = play_table(
      seen_ring_text(4000), {.simulations = 4, .particles = 2}, {.episodes = 20, .horizon = 20});
  CHECK(results.lost_beliefs == std::vector<std::int32_t>(20, 0));
}

TEST_CASE("a table's particles follow Bayes' rule") {
  // After hearing the tiger twice on one side, a door has the chance 0.85^2 / (0.85^2 + 0.15^2).
  const pomdp::Tables tiger(pomdp::parse_pomdp(tiger_text));
  const pomdp::TableModel model = tiger.model();
  pomdp::detail::PlainBelief belief(model, 1000, {{1}, 0, 0});
  for (const std::uint32_t move : {1, 2}) {
    CHECK(belief.observe(0, 1, {{1}, 0, move}));
  }
  const auto on_right = [](auto state) { return state.index == 1; };
  CHECK(std::ranges::count_if(belief.particles, on_right) == Approx(969.8).margin(1));
  CHECK(std::ranges::count_if(std::span(belief.particles).first(100), on_right) ==
        Approx(97).margin(2));
}

TEST_CASE("an observation that no particle foresaw is counted, and the episode goes on") {
  const pomdp::Results results =
      pomdp::Pomcp<Guessing>({{{.numbers = 1 << 20}, {.simulations = 4, .particles = 2}}}, {20, 3})
          .run({1});
  CHECK(results.moves == std::vector<std::int32_t>(20, 3));
  CHECK(results.lost_beliefs == std::vector<std::int32_t>(20, 2));
}

TEST_CASE("POMCP on RockSample beats walking east, and with its knowledge nears the optimum") {
  const pomdp::Batch batch{.episodes = 128};
  const auto mean = [&](const pomdp::Search& search) {
    return pomdp::totals_of(
               pomdp::Pomcp<pomdp::RockSample>({{pomdp::RockSample(), search}}, batch).run({1}),
               batch, 0)
        .mean(128);
  };
  CHECK(mean({.simulations = 1024, .exploration = 10, .informed = false}) > 10.5);
  CHECK(mean({.exploration = 10, .parallel_simulations = 128}) > 19.5);
}

TEST_CASE("a batch that cannot be done is refused with the cause") {
  const auto plan = [](const pomdp::Search& search, const pomdp::Batch& batch = {}) {
    return pomdp::Pomcp<pomdp::Tiger>({{pomdp::Tiger(), search}}, batch);
  };
  CHECK_THROWS_WITH(plan({.simulations = 0}), mentions("simulations must be from 1"));
  CHECK_THROWS_WITH(plan({.depth = 2000}), mentions("depth"));
  CHECK_THROWS_WITH(plan({.exploration = NAN}), mentions("exploration"));
  CHECK_THROWS_WITH(plan({.rollout_action = 3}), mentions("rollout_action"));
  CHECK_THROWS_WITH(plan({}, {.episodes = 2, .traces = 3}), mentions("traces"));
  CHECK_THROWS_WITH(pomdp::Pomcp<pomdp::Tiger>({}, {}), mentions("episodes of all jobs"));
}

}  // namespace twinbench::tests
