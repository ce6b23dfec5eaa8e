// The particle_filter problem, through the program.
#include <cmath>
#include <sstream>

#include "support/catch.hpp"
#include "support/digests.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

Outcome filter(const Workspace& space, const std::string& parameters,
               const std::string& implementations = "cpu") {
  return space.run("seed: 1\nstudies: {problem: particle_filter, implementations: [" +
                       implementations + "], parameters: {" + parameters + "}}",
                   {"--check-only", "--set", sanitizers_timeout});
}

const nlohmann::json& check_of(const nlohmann::json& one, const std::string& name) {
  for (const nlohmann::json& check : one["checks"]) {
    if (check["name"] == name) {
      return check;
    }
  }
  throw std::runtime_error("there is no check " + name + " in " + one.dump());
}

void check_known_values(const Workspace& space, const std::string& implementation) {
  std::istringstream lines(harness::read_system_file(public_data("series/nile.csv")));
  std::string with_gaps;
  int row = 0;
  for (std::string line; std::getline(lines, line); ++row) {
    const bool missing = (row > 20 && row <= 40) || (row > 60 && row <= 80);
    with_gaps += (missing ? line.substr(0, line.find(',') + 1) : line) + '\n';
  }
  space.write("gaps.csv", with_gaps);
  const auto data = [](const std::string& name) {
    return "data: '" + public_data("series/" + name) + "', ";
  };
  const std::string river = "column: volume, state_variance: 1469.1, observation_variance: 15099, ";
  const std::string informed = river + "initial_mean: 1000, initial_variance: 1e5";
  struct Known {
    std::string parameters;
    double value;
    double last_digit;
    double deviation;  // of one filter with the default 16,384 particles
  };
  for (const Known& known : std::vector<Known>{
           {data("nile.csv") + river + "initial_variance: 1e7", -641.58557846, 1e-8, 0.09},
           {data("nile.csv") + informed, -639.30072381, 1e-8, 0.07},
           {"data: gaps.csv, " + informed, -387.34178931, 1e-8, 0.05},
           {data("sv_synthetic.csv") + "column: y, model: stochastic_volatility", -211.23513905,
            1e-8, 0.05},
           {data("sir_small.csv") +
                "column: cases, model: sir, susceptible: 95, infected: 5, beta: 0.5, gamma: 0.2",
            -57.72599, 1e-5, 0.04},
           {data("sir_incidence.csv") + "column: cases, model: sir", -244.3172, 1e-4, 0.1}}) {
    const Outcome run = filter(space, known.parameters + ", filters: 4", implementation);
    INFO(known.parameters << '\n' << run.err);
    CHECK(run.status(implementation) == "passed");
    const nlohmann::json& metrics = run.of(implementation)["metrics"];
    CHECK(std::abs(metrics["exact_log_likelihood"].get<double>() - known.value) < known.last_digit);
    CHECK(std::abs(metrics["log_likelihood"].get<double>() - known.value) < 2 * known.deviation);
  }
}

}  // namespace

TEST_CASE("the CPU and the oracles give the published log-likelihoods") {
  check_known_values(Workspace(), "cpu");
}

TEST_CASE("the GPU gives the published log-likelihoods, and at 2^24 in float is within 0.02",
          "[gpu]") {
  const Workspace space;
  space.require_gpu();
  check_known_values(space, "cuda");
  const Outcome large = filter(space,
                               "particles: 2^24, state_variance: 1469.1, observation_variance: "
                               "15099, initial_variance: 1e7, column: volume, data: '" +
                                   public_data("series/nile.csv") + "'",
                               "cuda");
  INFO(large.out);
  CHECK(std::abs(large.of("cuda")["metrics"]["log_likelihood"].get<double>() + 641.58557846) <
        0.02);
}

TEST_CASE("the CPU gives the filters' bits that were recorded on a GPU") {
  check_cpu_digests("filter_digests.yaml", "filter_gpu_digests.txt");
}

TEST_CASE("the GPU gives the filters' bits that were recorded", "[gpu]") {
  check_gpu_digests("filter_digests.yaml", "filter_gpu_digests.txt");
}

TEST_CASE("each model passes against its oracle on simulated data, in both precisions") {
  const Workspace space;
  const auto [model, exact] = GENERATE(table<std::string, bool>(
      {{"persistence: 0.5", true},
       {"model: stochastic_volatility", true},
       {"model: sir, susceptible: 80, infected: 4, beta: 0.6, substeps: 2", true},
       {"model: sir, susceptible: 1e6, infected: 2000, waning: 0.1, substeps: 2", false}}));
  const Outcome run =
      filter(space, model + ", steps: 20, precision: [float, double], times: 7, trajectories: 4");
  INFO(run.out);
  for (const nlohmann::json& one : run.json["cases"]) {
    CHECK(one["status"] == "passed");
    CHECK(one["metrics"].contains("exact_log_likelihood") == exact);
  }
  CHECK(run.json["cases"].size() == 2);
}

TEST_CASE("the tolerance shrinks as the particles grow, and too few are unchecked") {
  const Workspace space;
  const Outcome run = filter(space, "steps: 20, particles: [16, 4096, 409600]");
  const nlohmann::json& cases = run.json["cases"];
  CHECK(cases[0]["status"] == "unchecked");
  CHECK_THAT(cases[0]["reason"].get<std::string>(), mentions("at least 64 particles"));
  CHECK(check_of(cases[1], "log_likelihood")["limit"].get<double>() ==
        Approx(10 * check_of(cases[2], "log_likelihood")["limit"].get<double>()).epsilon(0.05));
  const Outcome erratic = filter(space, "observation_variance: 1e-6, particles: 500");
  CHECK(erratic.status("cpu") == "unchecked");
  CHECK_THAT(erratic.reason("cpu"), mentions("use more particles"));
}

TEST_CASE("each planted bug fails the check that is meant to find it") {
  Workspace space;
  space.use_numpy();
  const std::map<std::string, std::string> bugs{{"resampling_ignores_weights", "log_likelihood"},
                                                {"lost_constant", "log_likelihood"},
                                                {"weights_not_carried", "log_likelihood"},
                                                {"unweighted_means", "means"},
                                                {"constant_size", "effective_sizes"},
                                                {"untraced", "trajectories"},
                                                {"late_snapshot", "states"},
                                                {"not_a_number", "valid"},
                                                {"shared_stream", "independence"},
                                                {"slight_bias", "pooled"},
                                                {"sound", ""}};
  std::string manifest = "implementations:\n";
  std::string names;
  for (const auto& [bug, check] : bugs) {
    manifest += "  - {problem: particle_filter, device: cpu, name: " + bug +
                ", command: [python3, -m, twinbench, '" + fixture("flawed_filter.py") + "']}\n";
    names += bug + ',';
  }
  std::filesystem::create_directory(space.path("flawed"));
  space.write("flawed/plugin.yaml", manifest);
  space.environment["TWINBENCH_PLUGIN_PATH"] = space.path("flawed");
  const std::string point =
      "particles: 4096, filters: 16, steps: 40, state_variance: 0.1, times: 9, trajectories: 1";
  const Outcome always = filter(space, point, names);
  const Outcome sometimes =
      filter(space, point + ", ess_threshold: 0.3", "sound, weights_not_carried");
  for (const auto& [bug, check] : bugs) {
    const Outcome& run = bug == "weights_not_carried" ? sometimes : always;
    INFO(bug << '\n' << run.out << run.err);
    CHECK(run.status(bug) == (check.empty() ? "passed" : "wrong"));
    CHECK((check.empty() || check_of(run.of(bug), check)["passed"] == false));
  }
  CHECK(sometimes.status("sound") == "passed");
}

TEST_CASE("a batch has a result for each value, and an impossible one is minus infinity") {
  const Workspace space;
  space.write("levels.csv", "Tide gauge\nDay;Level\n1;\n2;0,5\n3;NA\n4;-1\n");
  const Outcome run = filter(
      space,
      "data: levels.csv, column: level, vary: observation_variance, values: [1, 0, 4], filters: 3");
  CHECK(run.status("cpu") == "passed");
  CHECK(run.of("cpu")["parameters"]["steps"] == 4);
  const nlohmann::json& results = run.of("cpu")["metrics"]["log_likelihood"];
  // The two observations are jointly normal, with variances 3 and 5 and covariance 2.
  CHECK(results[0].get<double>() ==
        Approx(-std::log(2 * M_PI * std::sqrt(11.0)) - 6.25 / 22).margin(0.03));
  CHECK(results[1] == "-inf");
  CHECK_THAT(run.out, mentions("filters=3") && !mentions("persistence="));
  CHECK(results[2].get<double>() < results[0].get<double>() - 0.3);
  CHECK_THAT(run.out, mentions("observation_variance  exact_log_likelihood  log_likelihood") &&
                          mentions("\n  0                     -inf"));
}

TEST_CASE("a large cloud costs the bytes of its states and weights, read and written") {
  const Outcome run = filter(Workspace(), "particles: 2^18, steps: 3");
  CHECK(run.of("cpu")["cost"]["bytes"] == 3 * 262'144 * 16);
}

TEST_CASE("a filter's bad parameters and data are refused before anything runs") {
  const Workspace space;
  space.write("bad.csv", "day,cases\n1,3\n2,2.5\n3,many\n");
  space.write("empty.csv", "day,cases\n1,\n2,NA\n");
  space.write("good.csv", "day,cases\n1,3\n2,2.5\n");
  const auto [parameters, cause] = GENERATE(table<std::string, std::string>(
      {{"data: bad.csv, column: cases", "bad.csv:4: 'many' is not a finite number"},
       {"data: good.csv, column: cases, model: sir", "good.csv:3: sir observes counts"},
       {"data: good.csv", "name the column"},
       {"data: good.csv, column: cases, steps: 3", "only 2 rows"},
       {"data: empty.csv, column: cases", "empty.csv:2: every observation"},
       {"column: cases", "column needs data"},
       {"beta: 1", "beta belongs to the model sir"},
       {"vary: beta, values: [1]", "beta belongs to the model sir"},
       {"vary: state_variance", "vary needs a list of values"},
       {"values: [1]", "values needs vary"},
       {"vary: state_variance, values: [1, -1]", "state_variance must be from 0"},
       {"model: sir, vary: infected, values: [1.5]", "a whole number"},
       {"model: sir, susceptible: 2e7", "set precision to double"},
       {"model: stochastic_volatility, vary: rho, values: [0.5, 1]", "strictly between"},
       {"times: [3, 100]", "from 0 to 99"},
       {"times: 1, variables: height", "no variable 'height'; it has level"},
       {"particles: 5, trajectories: 6", "more trajectories than particles"}}));
  const Outcome run = filter(space, parameters);
  CHECK(run.code == 2);
  CHECK_THAT(run.err, mentions("spec.yaml:2:") && mentions(cause));
}

TEST_CASE("the example's model runs from a spec as a problem of its own") {
  Workspace space;
  space.add_plugin("ricker.so");
  const Outcome run = space.run(
      "studies: {problem: ricker, parameters: {particles: 4096, vary: growth, values: [1.9, 2], "
      "column: count, data: '" +
          fixture("counts.csv") + "'}}",
      {"--check-only"});
  CHECK(run.code == 0);
  CHECK(run.status("cpu") == "passed");
  CHECK(run.of("cpu")["digest"] == run.of("reference")["digest"]);
  CHECK(space.run("studies: {problem: ricker}", {"--check-only"}).status("cpu") == "passed");
}

TEST_CASE("a filter's block size that cannot work is declined with the cause", "[gpu]") {
  const Workspace space;
  space.require_gpu();
  const Outcome run = space.run(
      "studies: {problem: particle_filter, implementations: cuda, parameters: {steps: 5}, "
      "settings: {block_size: [100, 2048, 64]}}",
      {"--check-only"});
  CHECK_THAT(run.out, mentions("multiple of 32") && mentions("takes 32 to 1024 threads") &&
                          mentions("1 passed"));
}

}  // namespace twinbench::tests
