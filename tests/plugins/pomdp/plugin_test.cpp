// The problems pomdp_rollout and pomcp, and the example's, through the program.
#include <twinbench/sdk/npy.hpp>

#include <sstream>

#include "problems/pomdp/models.hpp"
#include "support/catch.hpp"
#include "support/digests.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

/// It holds the files that the specs name.
struct PomdpSpace : Workspace {
  PomdpSpace() {
    write("corridor.pomdp", corridor_text());
    write("plain.pomdp",
          "states: 1 actions: 1 observations: 1 T: * identity O: * uniform R: * : * : * : * 1");
    write("lead.pg", harness::read_system_file(fixture("lead_by_two.pg")));
  }

  [[nodiscard]] Outcome check(const std::string& problem, const std::string& parameters,
                              const Words& more = {"--check-only"}) const {
    return run("studies: {problem: " + problem + ", implementations: cpu, parameters: {" +
                   parameters + "}}",
               more);
  }
};

}  // namespace

TEST_CASE("the CPU gives the POMDP bits that were recorded on a GPU") {
  check_cpu_digests("pomdp_digests.yaml", "pomdp_gpu_digests.txt");
}

TEST_CASE("the GPU gives the POMDP bits that were recorded", "[gpu]") {
  check_gpu_digests("pomdp_digests.yaml", "pomdp_gpu_digests.txt");
}

TEST_CASE("a policy graph starts at its best node, and its returns come on request") {
  const PomdpSpace space;
  const Outcome run =
      space.check("pomdp_rollout", "controller: lead.pg, returns: true, episodes: 500",
                  {"--check-only", "--save-outputs", "saved"});
  const nlohmann::json& one = run.of("cpu");
  CHECK(one["name"] == "pomdp_rollout/cpu/controller=lead.pg,episodes=500,returns=true");
  CHECK(one["parameters"]["start_node"] == 2);
  CHECK(one["metrics"]["exact_mean"].get<double>() == Approx(19.2430363194));
  CHECK(one["work"]["count"] == 50'000);
  CHECK(sdk::read_npy(space.path("saved/0/returns.npy")).as<double>().size() == 500);
}

TEST_CASE("a batch has a mean and an error for each value, as each has alone") {
  const PomdpSpace space;
  const std::string common = "rollout: listen, simulations: 64, episodes: 50, horizon: 10, ";
  const Outcome batch = space.check("pomcp", common + "vary: accuracy, values: [0.6, 1]");
  const Outcome alone = space.check("pomcp", common + "accuracy: 1");
  CHECK(batch.status("cpu") == "passed");
  for (const char* metric : {"mean_return", "standard_error", "regret"}) {
    CHECK(batch.of("cpu")["metrics"][metric][1] == alone.of("cpu")["metrics"][metric]);
    CHECK(batch.of("cpu")["metrics"][metric][0] != alone.of("cpu")["metrics"][metric]);
  }
  CHECK(batch.of("cpu")["work"]["count"] == 2 * 64 * 50 * 10);
}

TEST_CASE("a file without a discount takes the spec's") {
  const PomdpSpace space;
  for (const char* problem : {"pomcp", "pomdp_rollout"}) {
    const Outcome run =
        space.check(problem, "file: plain.pomdp, discount: 0.5, episodes: 2, horizon: 3");
    CHECK(run.of("cpu")["metrics"]["mean_return"] == 1.75);
  }
  const Outcome batch = space.check(
      "pomcp", "file: plain.pomdp, vary: discount, values: [1, 0.5], episodes: 2, horizon: 3");
  CHECK(batch.of("cpu")["metrics"]["mean_return"] == nlohmann::json{3, 1.75});
}

TEST_CASE("by default POMCP is informed, and plays Tiger nearly as well as can be") {
  const Outcome run = PomdpSpace().check("pomcp", "episodes: 20");
  CHECK(run.status("cpu") == "passed");
  CHECK(run.of("cpu")["parameters"]["rollout"] == "informed");
  CHECK(run.of("cpu")["metrics"]["regret"] < 0.1);
}

TEST_CASE("no belief is lost on the public files") {
  const PomdpSpace space;
  for (const std::string name : {"4x4", "aloha_10", "hallway", "hallway2", "network", "parr95",
                                 "shuttle_95", "three_state", "voicemail"}) {
    const Outcome run = space.check("pomcp", "simulations: 16, particles: 4, episodes: 50, file: " +
                                                 public_data("pomdp/" + name + ".pomdp"));
    INFO(name << run.out);
    CHECK(run.status("cpu") == "passed");
  }
}

TEST_CASE("an episode that loses its belief makes the case unconverged") {
  PomdpSpace space;
  space.add_plugin("own_pomdp.so");
  const Outcome run =
      space.check("machine", "particles: 1, wear: 0.5, simulations: 300, episodes: 40");
  CHECK(run.status("cpu") == "unconverged");
  CHECK_THAT(run.of("cpu")["reason"], mentions("the belief ruled out"));
  CHECK_THAT(space.check("machine", "rollout: informed").err, mentions("no preferred_actions"));
}

TEST_CASE("the report draws the mean return against the time for a move") {
  const PomdpSpace space;
  CHECK(space
            .check("pomcp", "simulations: [8, 64], episodes: 4, horizon: 5",
                   {"--set", "measure.rounds=1"})
            .code == 0);
  CHECK_THAT(space.twinbench({"report", "-o", "-"}).out,
             mentions("Mean return against time for a move") && mentions(" a move</title>"));
}

TEST_CASE("bad POMDP points are refused with the line and the cause") {
  const PomdpSpace space;
  space.write("bad.pomdp", corridor_text() + "O: walk : 1 : dim 0.9\n");
  space.write("gap.pg", "0 0 0 X\n");
  const std::string rover = "model: rocksample, ";
  for (const auto& [problem, parameters, cause] : std::vector<std::array<std::string, 3>>{
           {"pomdp_rollout", "file: bad.pomdp", "bad.pomdp:20: the O row for action 'walk'"},
           {"pomdp_rollout", "file: corridor.pomdp, model: tiger", "not both"},
           {"pomdp_rollout", "policy: lissen", "listen, open_left, open_right), not 'lissen'"},
           {"pomdp_rollout", "policy: controller", "needs `controller`"},
           {"pomdp_rollout", "controller: lead.pg, policy: qmdp", "only for policy: controller"},
           {"pomdp_rollout", "controller: lead.pg, start_node: 5", "nodes are 0 to 4"},
           {"pomdp_rollout", "controller: gap.pg", "no next node for observation 1"},
           {"pomdp_rollout", rover + "controller: lead.pg", "lead.pg:1: a node needs"},
           {"pomdp_rollout", rover + "accuracy: 1", "accuracy is only for model: tiger"},
           {"pomdp_rollout", rover + "size: 5", "give rock_x and rock_y"},
           {"pomdp_rollout", rover + "rock_x: [1, 2], rock_y: [1, 2, 3]", "rock_y has 3"},
           {"pomdp_rollout", rover + "rock_x: 7, rock_y: 1", "(7, 1) is off the grid"},
           {"pomcp", "vary: penalty, values: [1]", "penalty is only for model: rocksample"},
           {"pomcp", "vary: depth, values: [1.5]", "whole number"},
           {"pomcp", rover + "vary: start_x, values: [0, 9]", "(9, 3) is off the grid"},
           {"pomcp", "rollout: 3", "rollout must be informed, random or an action"},
           {"pomcp", "file: plain.pomdp", "has no 'discount:'"},
           {"pomcp", "episodes: 2, traces: 3", "more traces than episodes"}}) {
    const Outcome outcome = space.check(problem, parameters);
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, mentions("spec.yaml:1:") && mentions(cause));
  }
}

TEST_CASE("the example's plugin sweeps its own model, and its faults would be found") {
  PomdpSpace space;
  space.add_plugin("own_pomdp.so");
  const Outcome run = space.twinbench({"run", fixture("own_pomdp.yaml"), "--check-only", "--set",
                                       "episodes=16", "--set", "horizon=10", "--json", "out.json"});
  CHECK(run.code == 0);
  const nlohmann::json& means = run.of("cpu")["metrics"]["mean_return"];
  REQUIRE(means.size() == 5);
  CHECK(means[0] > means[4]);
  CHECK(run.status("reference") == "passed");
  const Outcome audit = space.twinbench(
      {"check-plugin", fixture("own_pomdp.so"), "--set", "episodes=16", "--set", "horizon=10"});
  INFO(audit.out << audit.err);
  CHECK(audit.code == 0);
}

TEST_CASE("describe breaks POMCP's long list of choices over lines, and keeps all of it") {
  const std::string text = PomdpSpace().twinbench({"describe", "pomcp"}).out;
  CHECK_THAT(text, mentions("discount, accuracy,") && mentions("parallel_simulations\n"));
  std::istringstream lines(text.substr(0, text.find("\nOutputs")));
  for (std::string line; std::getline(lines, line);) {
    CHECK(line.size() <= 132);
  }
}

TEST_CASE("POMCP on RockSample returns at least 20.5, and more with more simulations", "[gpu]") {
  const PomdpSpace space;
  space.require_gpu();
  const Outcome run = space.run(
      "studies: {problem: pomcp, implementations: cuda, parameters: {model: rocksample, "
      "episodes: 2000, vary: simulations, values: [32, 1000]}}",
      {"--check-only", "--set", sanitizers_timeout});
  INFO(run.out);
  REQUIRE(run.status("cuda") == "passed");
  const auto means = run.of("cuda")["metrics"]["mean_return"].get<std::vector<double>>();
  CHECK(means[1] >= 20.5);
  CHECK(means[1] > means[0] + 0.5);
}

}  // namespace twinbench::tests
