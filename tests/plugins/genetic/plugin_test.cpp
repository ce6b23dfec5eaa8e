// The genetic problem, through the program.
#include <map>

#include "support/catch.hpp"
#include "support/digests.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

Outcome evolve(const Workspace& space, const std::string& parameters,
               const std::string& implementations = "cpu") {
  return space.run("seed: 1\nstudies: {problem: genetic, implementations: [" + implementations +
                       "], parameters: {" + parameters + "}}",
                   {"--check-only"});
}

/// `bugs` has the check that each must fail. The same program without a bug must not be wrong.
void check_bugs(const std::string& parameters, const std::map<std::string, std::string>& bugs,
                const std::string& program = "flawed_genetic.py") {
  Workspace space;
  space.use_numpy();
  std::string names = "sound";
  std::string manifest = "implementations:\n";
  const auto declare = [&](const std::string& name) {
    manifest += "  - {problem: genetic, device: cpu, knows: [method], name: " + name;
    manifest += ", command: [python3, -m, twinbench, '" + fixture(program) + "']}\n";
  };
  declare("sound");
  for (const auto& [bug, check] : bugs) {
    declare(bug);
    names += ',' + bug;
  }
  space.write("plugin.yaml", manifest);
  space.environment["TWINBENCH_PLUGIN_PATH"] = space.path("plugin.yaml");
  const Outcome run = evolve(space, parameters, names);
  INFO(run.out << run.err);
  CHECK((run.status("sound") == "passed" || run.status("sound") == "unconverged"));
  for (const auto& [bug, check] : bugs) {
    INFO(bug);
    CHECK(run.status(bug) == "wrong");
    std::string failed;
    for (const nlohmann::json& one : run.of(bug)["checks"]) {
      failed += one["passed"] == true ? "" : '<' + one["name"].get<std::string>() + '>';
    }
    CHECK_THAT(failed, mentions('<' + check + '>'));
  }
}

void check_operators(const std::string& implementation) {
  const Workspace space;
  const Outcome run =
      space.run("studies: {problem: genetic, implementations: " + implementation + R"(,
  parameters: {keep_populations: true, precision: [float, double]},
  points: [{runs: 100, generations: 1, mutation_probability: 0.5},
           {runs: 100, generations: 60, objective: rastrigin},
           {runs: 20, generations: 2, crossover: uniform, dimensions: 40, elites: 5},
           {runs: 50, generations: 30, upper: 0, mutation_scale: 0.3, mutation_probability: 1},
           {runs: 50, generations: 30, mutation_scale: 1e-7, mutation_probability: 1},
           {runs: 5000, generations: 3, population: 3, dimensions: 1, tournament: 2},
           {runs: 2000, population: 4, dimensions: 1, target: 0.99, mutation_scale: 0.1,
            generations: 300, mutation_probability: 1},
           {runs: 100, generations: 2, dimensions: 3, upper: [1, 50, 1e6], mutation_probability: 1},
           {runs: 50, generations: 99, dimensions: 2, mutation_scales: [0, 0.1], patience: 3},
           {method: differential_evolution, runs: 100, generations: [1, 60], objective: rastrigin},
           {method: differential_evolution, runs: 20, generations: 30, dimensions: 40, upper: 0},
           {method: differential_evolution, runs: 3000, population: 4, dimensions: 1, patience: 9},
           {method: differential_evolution, generations: 3, lower: -3e38, upper: 3e38,
            objective: griewank}]})",
                {"--check-only", "--set", sanitizers_timeout});
  INFO(run.out << run.err);
  CHECK_THAT(run.out, mentions("28 passed."));
}

}  // namespace

TEST_CASE("the CPU's genetic operators follow their laws") {
  check_operators("cpu");
}

TEST_CASE("the GPU's genetic operators follow their laws", "[gpu]") {
  Workspace().require_gpu();
  check_operators("cuda");
}

TEST_CASE("the CPU evolves the bits that a GPU did") {
  check_cpu_digests("genetic_digests.yaml", "genetic_gpu_digests.txt");
}

TEST_CASE("the GPU evolves the bits that were recorded", "[gpu]") {
  check_gpu_digests("genetic_digests.yaml", "genetic_gpu_digests.txt");
}

TEST_CASE("bugs in another program's operators are caught from one generation") {
  check_bugs(
      "keep_populations: true, runs: 25, generations: 1, mutation_probability: 0.5, elites: 2",
      {{"half_start", "start"},
       {"short_tournament", "selection"},
       {"local_tournament", "selection"},
       {"shared_stream", "selection"},
       {"wrong_neighbour", "lineage"},
       {"raced", "lineage"},
       {"cut_never_zero", "crossover"},
       {"rare_mutations", "mutations"},
       {"last_gene_spared", "mutations"},
       {"uniform_steps", "mutation_sizes"},
       {"overwritten_elite", "elites"},
       {"wrong_mean", "history"}});
  check_bugs("keep_populations: true, generations: 1, crossover: uniform",
             {{"one_coin", "crossover"}});
}

TEST_CASE("bugs in another program's differential evolution are caught from one generation") {
  check_bugs("method: differential_evolution, keep_populations: true, runs: 40, generations: 3",
             {{"repeated_donors", "lineage"},
              {"local_donors", "donors"},
              {"shared_stream", "donors"},
              {"stale_weight", "lineage"},
              {"sum_of_donors", "lineage"},
              {"lost_bounds", "bounds"},
              {"no_forced_gene", "lineage"},
              {"fixed_rate", "crossover"},
              {"no_adaptation", "adaptation"},
              {"one_renewal", "adaptation"},
              {"small_weights", "adaptation"},
              {"trial_always_wins", "survival"},
              {"losers_controls", "survival"}},
             "flawed_differential.py");
}

TEST_CASE("a lost copy branch and reused mutations are caught at the default rates") {
  check_bugs("keep_populations: true, runs: 200, generations: 3",
             {{"no_copy_branch", "copies"},
              {"reused_by_child", "fresh_mutations"},
              {"reused_by_gene", "fresh_mutations"},
              {"reused_by_both", "fresh_mutations"}});
}

TEST_CASE("a wrong outcome is caught without the populations") {
  check_bugs("target: 0.8, mutation_scale: 0.05, generations: 500",
             {{"stops_on_worst", "stop"}, {"wrong_genome", "fitness"}});
  check_bugs("upper: 0, mutation_scale: 0.1, generations: 200, target: 0.99",
             {{"lost_clamp", "bounds"}, {"claims_convergence", "stop"}});
}

TEST_CASE("the genetic checks accept no garbage in any output") {
  const Workspace space;
  const std::string method = GENERATE("method=genetic", "method=differential_evolution");
  const Outcome run = space.twinbench(
      {"check-plugin", installation_root() / "lib/twinbench/plugins/genetic.so", "--set",
       "keep_populations=true", "--set", "generations=20", "--set", method});
  INFO(run.out << run.err);
  CHECK(run.code == 0);
  CHECK_THAT(run.out, mentions("the checks of genetic"));
}

TEST_CASE("a target ends a run early, and one that is not reached is unconverged") {
  const Workspace space;
  const Outcome reached = evolve(space, "target: 0.999, mutation_scale: 0.01");
  const nlohmann::json& one = reached.of("cpu");
  CHECK(one["status"] == "passed");
  CHECK(one["metrics"]["best_fitness"] >= 0.999);
  CHECK(one["metrics"]["generations"] < 5000);
  CHECK(one["work"]["count"] == 200 * (one["metrics"]["generations"].get<double>() + 1));

  const Outcome missed = evolve(space, "target: 0.999, generations: 10, runs: 3");
  CHECK(missed.status("cpu") == "unconverged");
  CHECK(missed.reason("cpu") == "3 of 3 runs did not reach 0.999 in 10 generations");
}

TEST_CASE("only a population too large for a cache has a cost in bytes") {
  const Workspace space;
  const Outcome large = evolve(space, "population: 2^15, dimensions: 7, generations: 2");
  CHECK(large.of("cpu")["cost"]["bytes"] == sizeof(double) * 3 * 2 * 32768 * 8);
  CHECK_FALSE(evolve(space, "runs: 200, generations: 2").of("cpu").contains("cost"));
}

TEST_CASE("a genetic algorithm's bad parameters are refused before anything runs") {
  const auto [parameters, cause] = GENERATE(table<std::string, std::string>(
      {{"elites: 201", "elites must be from 0 to 200"},
       {"lower: 6", "lower must not be above upper"},
       {"upper: [1, 2]", "upper must have one number, or one for each"},
       {"upper: 1e39, precision: float", "upper must be finite in the genes' precision"},
       {"mutation_scales: [1, 2]", "mutation_scales must have one number, or one for each"},
       {"mutation_scales: 1, mutation_scale: 1", "give one of them"},
       {"target_cost: 1e-8, precision: float", "too small to show"},
       {"target_cost: 1, target: 0.9", "disagree"},
       {"method: differential_evolution, population: 3", "population must be from 4"},
       {"mutation_scale: -1", "not negative"}}));
  const Outcome run = evolve(Workspace(), parameters);
  CHECK(run.code == 2);
  CHECK_THAT(run.err, mentions("spec.yaml:2:") && mentions(cause));
}

TEST_CASE("pagmo is valid, and is labelled as other work") {
  const Workspace space;
  const Outcome run = evolve(space, "objective: rastrigin, generations: 30, runs: 2", "cpu, pagmo");
  if (run.reason("pagmo").find("not built") != std::string::npos) {
    skip(run.reason("pagmo"));
  }
  CHECK(run.status("pagmo") == "passed");
  CHECK(run.of("pagmo")["work"] == run.of("cpu")["work"]);
  CHECK_THAT(run.out, mentions("pagmo (other work)"));
  CHECK(
      evolve(space, "method: differential_evolution, target_cost: 1e-3", "pagmo").status("pagmo") ==
      "passed");
}

}  // namespace twinbench::tests
