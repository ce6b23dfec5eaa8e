#include <algorithm>
#include <cmath>
#include <iterator>
#include <random>
#include <sstream>

#include "support/catch.hpp"
#include "support/nights.hpp"
#include "tracking/comparison.hpp"
#include "tracking/rank_intervals.hpp"

namespace twinbench::harness {
namespace {

using tests::mentions;

tests::Outcome compare_files(const RunRecord& before, const RunRecord& after,
                             const tests::Words& more = {}) {
  const Nights nights;
  nights.write("a.json", run_to_json(before));
  nights.write("b.json", run_to_json(after));
  tests::Words words{"compare", "a.json", "b.json"};
  words.insert(words.end(), more.begin(), more.end());
  return nights.ask(words);
}

RunRecord noisy_run(std::mt19937_64& random, int cases, std::size_t rounds, double seconds) {
  RunRecord run;
  for (int index = 0; index < cases; ++index) {
    run.cases.push_back(timed_case(std::to_string(index), seconds, static_cast<int>(rounds)));
    for (double& time : run.cases.back().seconds->compute.rounds) {
      time = seconds * std::lognormal_distribution(0.0, 0.08)(random);
    }
  }
  return run;
}

/// Two copies of the tunable plugin, in the folders `ours` and `theirs`.
class TwoBuilds : public tests::Workspace {
 public:
  TwoBuilds() {
    for (const char* folder : {"ours", "theirs"}) {
      create_directory(path(folder));
      copy(tests::fixture("tunable.so"), path(folder));
    }
    environment["TWINBENCH_PLUGIN_PATH"] = path("ours");
  }

  [[nodiscard]] tests::Outcome against(const std::string& our_tuning,
                                       const std::string& their_tuning, tests::Words more,
                                       const std::string& implementations = "plain") const {
    write("ours/tuning", our_tuning);
    write("theirs/tuning", their_tuning);
    more.insert(more.end(), {"--against", "theirs"});
    return run("studies: {problem: chain, implementations: " + implementations + "}", more);
  }
};

}  // namespace

TEST_CASE("rank intervals agree with the tables of both tests") {
  // At 5% on two sides, 8 is critical for 10 signed ranks, and 23 for 10 ranks against 10.
  std::vector<double> before;
  std::vector<double> after;
  for (int index = 0; index < 10; ++index) {
    before.push_back(std::exp(-0.01 * index * index));
    after.push_back(std::exp(0.001 * (1 << index)));
  }
  std::vector<double> walsh;
  std::vector<double> differences;
  for (std::size_t one = 0; one < 10; ++one) {
    for (std::size_t other = 0; other < 10; ++other) {
      differences.push_back(after[one] / before[other]);
      if (one <= other) {
        walsh.push_back(std::sqrt(after[one] / before[one] * after[other] / before[other]));
      }
    }
  }
  std::ranges::sort(walsh);
  std::ranges::sort(differences);
  const Estimate paired = rank_ratio({before, after, true}, 0.05);
  CHECK(paired.median == Approx(walsh[27]));
  CHECK(*paired.low == Approx(walsh[8]));
  CHECK(*paired.high == Approx(walsh[54 - 8]));
  const Estimate apart = rank_ratio({before, after, false}, 0.05);
  CHECK(*apart.low == Approx(differences[23]));
  CHECK(*apart.high == Approx(differences[99 - 23]));
  CHECK_FALSE(rank_ratio({std::span(before).first(5), std::span(after).first(5), true}, 0.05).low);
}

TEST_CASE("many equal cases raise an alarm no more often than one does") {
  std::mt19937_64 random(1);
  int alarms = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const RunRecord before = noisy_run(random, 60, 10, 1);
    alarms += compare_runs(before, noisy_run(random, 60, 10, 1), {}).has_finding() ? 1 : 0;
  }
  CHECK(alarms <= 2);  // uncorrected, three trials in four would
}

TEST_CASE("where compare cannot tell it says how many rounds would, and they mostly do") {
  std::mt19937_64 random(2);
  int unclear = 0;
  int settled = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const auto compare_with = [&](std::size_t rounds) {
      const RunRecord before = noisy_run(random, 1, rounds, 1);
      return compare_runs(before, noisy_run(random, 1, rounds, 1.05), {}).cases[0];
    };
    if (const ComparedCase first = compare_with(10); first.contrast == Contrast::unclear) {
      ++unclear;
      settled += compare_with(first.rounds_needed).contrast == Contrast::slower ? 1 : 0;
    }
  }
  CHECK(unclear > 20);
  CHECK(settled > 0.6 * unclear);

  RunRecord few = night_run(0);
  few.cases = {timed_case("p/a", 1, 2)};
  CHECK_THAT(compare_files(few, few).out, mentions("--set measure.rounds=4"));
}

TEST_CASE("compare fails a slowdown and not a speed-up, and lists what was added or is missing") {
  RunRecord before = night_run(0);
  before.cases.push_back(timed_case("p/gone", 1));
  RunRecord after = night_run(1);
  after.cases[0] = timed_case("p/a", 1.1);
  after.cases[1].digest = "bb";
  after.cases.push_back(timed_case("p/new", 1));
  const tests::Outcome slower = compare_files(before, after);
  CHECK(slower.code == 1);
  const nlohmann::json& ratio = slower.json["cases"][0]["ratio"];
  CHECK((1.09 < ratio["low"] && ratio["low"] < 1.1 && 1.1 < ratio["high"] && ratio["high"] < 1.11));
  CHECK(slower.json["cases"][1]["verdict"] == "same");
  CHECK(slower.json["added"][0] == "p/new");
  CHECK(slower.json["missing"][0] == "p/gone");
  CHECK_THAT(slower.out, mentions("its digest changed"));
  CHECK(compare_files(before, after, {"--threshold", "20"}).code == 0);
  const tests::Outcome faster = compare_files(after, before, {"--markdown", "-"});
  CHECK(faster.code == 0);
  CHECK_THAT(faster.out, mentions("| faster | p/a | 1.10 s | 1.00 s | 0.909"));

  after.cases[0] = timed_case("p/a", 0.1);
  after.cases[0].status = Status::wrong;
  const tests::Outcome broken = compare_files(before, after);
  CHECK(broken.code == 1);
  CHECK(broken.json["cases"][0]["ratio"].is_null());
}

TEST_CASE("a subset matches a full run, and runs with nothing in common are an error") {
  const RunRecord full = night_run(0);
  RunRecord other = night_run(1);
  other.cases.erase(other.cases.begin());
  CHECK_THAT(compare_files(full, other).out, mentions("1 same, 1 missing"));
  other.header.machines[0].cpu.model = "Epyc";
  const tests::Outcome elsewhere = compare_files(full, other);
  CHECK(elsewhere.code == 2);
  CHECK_THAT(elsewhere.err, mentions("the machines differ"));
  CHECK(compare_files(full, other, {"--any-machine"}).code == 0);
  ++other.header.method;
  CHECK(compare_files(full, other, {"--any-machine"}).code == 2);
  other.cases[0].name = "q/c";
  const tests::Outcome disjoint = compare_files(full, other);
  CHECK(disjoint.code == 2);
  CHECK_THAT(disjoint.err, mentions("no case matches"));
}

TEST_CASE("cases that share a name are matched by seed and conditions, in any order") {
  RunRecord before;
  before.cases = {timed_case("p/a", 1), timed_case("p/a", 2), timed_case("p/a", 3)};
  before.cases[1].seed = 1;
  before.cases[2].conditions["cache"] = std::string("cold");
  RunRecord after = before;
  std::ranges::reverse(after.cases);
  const std::vector<ComparedCase> cases = compare_runs(before, after, {}).cases;
  CHECK(std::ranges::count(cases, Contrast::same, &ComparedCase::contrast) == 3);
  CHECK(cases[0].name == "p/a seed=0 cache=cold");
}

TEST_CASE("against takes thirty rounds of each build in turns, and stores nothing") {
  const TwoBuilds builds;
  const tests::Outcome slower = builds.against("1000", "10", {});
  CHECK(slower.code == 1);
  CHECK(slower.json["cases"][0]["verdict"] == "slower");
  CHECK(slower.json["cases"][0]["before"]["rounds"].size() == 30);
  CHECK_FALSE(exists(builds.path("results")));

  // The pilots and the guards come first. Rounds that a busy machine disturbs are taken again.
  std::istringstream visits(read_system_file(builds.path("visits")));
  const std::vector<std::string> order(std::istream_iterator<std::string>(visits), {});
  REQUIRE(order.size() > 60);
  int ours_first = 0;
  for (std::size_t place = order.size() - 60; place < order.size(); place += 2) {
    CHECK(order[place] != order[place + 1]);
    ours_first += order[place] == "ours" ? 1 : 0;
  }
  CHECK((ours_first >= 5 && ours_first <= 25));
}

TEST_CASE("against passes a faster build with other bits, and fails a wrong one") {
  const TwoBuilds builds;
  const tests::Outcome faster =
      builds.against("10 1", "1000 2", {"--set", "measure.rounds=8"}, "[plain, twin]");
  CHECK(faster.code == 0);
  CHECK(faster.json["cases"][1]["ratio"]["median"] < 0.5);
  CHECK(faster.json["cases"][1]["digest_changed"] == true);
  CHECK(faster.json["cases"][1]["after"]["rounds"].size() == 8);

  const tests::Words brief{"--set", "measure.rounds=1"};
  CHECK(builds.against("10 0", "10 1", brief).code == 1);
  CHECK(builds.against("10 1", "10 0", brief).code == 3);
  const tests::Outcome revised = builds.against("10 1 2", "10 1 1", brief);
  CHECK(revised.code == 3);
  CHECK_THAT(revised.out, mentions("revision 2"));
}

TEST_CASE("against refuses a folder that has none of the spec's cases") {
  TwoBuilds builds;
  builds.add_plugin("echo.so");
  const std::string spec = "studies: {problem: echo, implementations: good}";
  CHECK_THAT(builds.run(spec, {"--against", "theirs"}).err, mentions("none of this spec's cases"));
  CHECK_THAT(builds.run(spec, {"--against", "nowhere"}).err, mentions("no plugin"));
  CHECK(builds.run(spec, {"--against", "theirs", "--check-only"}).code == 2);
  CHECK(builds.run(spec, {"--threshold", "5%"}).code == 2);
}

}  // namespace twinbench::harness
