// The poisson problem and its peers, through the program.
#include <twinbench/sdk/npy.hpp>

#include <cmath>

#include "support/catch.hpp"
#include "support/digests.hpp"
#include "support/program.hpp"

namespace twinbench::tests {

TEST_CASE("the CPU gives the bits that were recorded on a GPU") {
  check_cpu_digests("digests.yaml", "gpu_digests.txt");
}

TEST_CASE("the GPU gives the bits that were recorded", "[gpu]") {
  check_gpu_digests("digests.yaml", "gpu_digests.txt");
}

TEST_CASE("the peers on the CPU pass") {
  Workspace space;
  space.use_numpy();
  const Outcome run = space.run(
      "studies: {problem: poisson, implementations: [std, boost, numpy], parameters: {samples: "
      "1e5},"
      " points: [{rate: [0, 30]}, {rate: 0.1, rate_max: 1e4, precision: [float, double]}]}",
      {"--check-only"});
  REQUIRE(run.json["cases"].size() == 12);
  for (const nlohmann::json& one : run.json["cases"]) {
    CHECK(one["status"] == "passed");
  }
}

TEST_CASE("rates come from a file, and bad ones are refused with the cause") {
  const Workspace space;
  const auto run_on = [&](const std::vector<double>& rates, const std::string& more = "") {
    sdk::write_npy(space.path("my rates.npy"), TWINBENCH_FLOAT64, std::vector{std::ssize(rates)},
                   std::as_bytes(std::span(rates)));
    return space.run(
        "studies: {problem: poisson, implementations: cpu, parameters: {rates: my rates.npy" +
            more + "}}",
        {"--check-only", "--save-outputs", "saved"});
  };
  const Outcome run = run_on({0, 1e9, 0, 2.5});
  CHECK(run.status("cpu") == "passed");
  CHECK(run.of("cpu")["name"] == "poisson/cpu/rates=my rates.npy");
  CHECK(run.of("cpu")["parameters"]["samples"] == 4);
  const std::vector<double> counts = sdk::read_npy(space.path("saved/0/counts.npy")).as<double>();
  CHECK(counts[0] == 0);
  CHECK(counts[1] == Approx(1e9).epsilon(1e-3));
  for (const auto& [outcome, cause] : std::vector<std::pair<Outcome, std::string>>{
           {run_on({1, -2}), "index 1 is negative"},
           {run_on({NAN}), "not finite (nan)"},
           {run_on({INFINITY}), "not finite (inf)"},
           {run_on({1e10}), "too large"},
           {run_on({}), "no rates"},
           {run_on({1}, ", samples: 2"), "holds 1 rates"},
           {run_on({1}, ", rate: 2"), "not both"},
           {run_on({1}, ", method: table"), "a table serves one rate"},
           {run_on({1e7}, ", precision: float"), "too large for float"},
           {run_on({1e5}, ", method: count"), "too large to count"}}) {
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, mentions("spec.yaml:1:") && mentions(cause));
  }
  for (const std::string given : {"rate: -1", "rate: .nan", "rate: .inf", "rate: 1e10",
                                  "rate: 5, rate_max: 4", "rate: 0, rate_max: 1"}) {
    CHECK(space.run("studies: {problem: poisson, parameters: {" + given + "}}").code == 2);
  }
}

TEST_CASE("the instruction set that was used is recorded") {
  Workspace space;
  space.environment["TWINBENCH_INSTRUCTION_SET"] = "generic";
  const Outcome run =
      space.run("studies: {problem: poisson, implementations: cpu}", {"--check-only"});
  CHECK(run.of("cpu")["settings"]["instruction_set"] == "generic");
}

TEST_CASE("a block size that cannot work is declined, and cuRAND passes at a small rate", "[gpu]") {
  const Workspace space;
  space.require_gpu();
  const Outcome run = space.run(
      "studies: {problem: poisson, implementations: [cuda, curand_host, curand_device, curanddx], "
      "settings: {block_size: 2048}}");
  CHECK(run.status("cuda") == "skipped");
  CHECK_THAT(run.reason("cuda"), mentions("block_size 2048 cannot work"));
  CHECK(run.status("curand_host") == "passed");
  CHECK(run.status("curand_device") == "passed");
  if (run.status("curanddx") != "passed") {
    CHECK_THAT(run.reason("curanddx"), mentions("was not found"));
  }
}

}  // namespace twinbench::tests
