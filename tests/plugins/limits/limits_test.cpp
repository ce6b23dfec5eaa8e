#include "store/database.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

/// Sizes that end inside a vector, a block and a thread's share.
void check_limits(const Workspace& space, const std::string& implementations) {
  const std::string each = "  - {implementations: " + implementations + ", problem: ";
  const Outcome run = space.run("seed: 7\nstudies:\n" + each + "launch}\n" + each +
                                    "fill, parameters: {words: [1, 70003], passes: 2}}\n" + each +
                                    "copy, parameters: {words: [1, 70003]}}\n" + each +
                                    "multiply_add, parameters: {chains: [1, 2501], steps: 67, "
                                    "precision: [float, double]}}\n" +
                                    each +
                                    "transfer, parameters: {words: 1001, direction: [upload, "
                                    "download], host_memory: [pinned, pageable]}}\n" +
                                    "  - {problem: fill, implementations: streaming, parameters: "
                                    "{words: [1, 70003], passes: 2}}",
                                {"--check-only"});
  REQUIRE(run.json["cases"].size() >= 15);
  for (const nlohmann::json& one : run.json["cases"]) {
    INFO(one["name"] << one["reason"]);
    CHECK(one["status"] == "passed");
  }
}

}  // namespace

TEST_CASE("the limits' problems pass with the generic and the widest instruction set") {
  Workspace space;
  check_limits(space, "cpu");
  space.environment["TWINBENCH_INSTRUCTION_SET"] = "generic";
  check_limits(space, "cpu");
}

TEST_CASE("the limits' problems pass on the GPU with the CPU's bits", "[gpu]") {
  const Workspace space;
  space.require_gpu();
  check_limits(space, "[cpu, cuda]");
}

TEST_CASE("a run measures the limits when a case needs them, and later runs reuse calm ones") {
  const Workspace space;
  const std::string spec =
      "measure: {rounds: 1, min_time: 0}\n"
      "studies: {problem: poisson, implementations: cpu, parameters: {samples: 1000}}";
  CHECK_FALSE(space.run(spec, {"--set", "measure.limits=none"}).of("cpu").contains("share"));

  const Outcome first = space.run(spec);
  double memory = 0;
  for (const nlohmann::json& limit : first.json["run"]["machines"][0]["limits"]) {
    if (limit["device"] == "cpu" && limit["cost"].is_object()) {
      memory =
          std::max(memory, limit["cost"]["bytes"].get<double>() / limit["seconds"].get<double>());
    }
  }
  const nlohmann::json& share = first.of("cpu")["share"];
  CHECK(share["limit"] == memory);
  CHECK(share["rate"] == 4000 / first.of("cpu")["seconds"]["compute"]["median"].get<double>());
  CHECK_THAT(first.out, mentions("% of memory"));

  // Other tests run beside this one, so the stored limits are made calm.
  harness::Database(space.path("results/twinbench.db"), false)
      .execute(
          R"(UPDATE runs SET record = replace(record, '"disturbed":true', '"disturbed":false'))");
  const Outcome second = space.run(spec);
  CHECK(second.of("cpu")["share"]["limit"] == memory);
  CHECK_THAT(second.err, !mentions("Measuring"));
}

}  // namespace twinbench::tests
