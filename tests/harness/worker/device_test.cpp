// The harness's side of a GPU case, against a mock driver.
#include "support/catch.hpp"
#include "support/mock_gpu.hpp"

namespace twinbench::tests {

TEST_CASE("a GPU case is timed until the device is idle and compared with the best CPU case") {
  const Outcome run = MockGpu().run(
      "measure: {rounds: 6, min_time: 0}\n"
      "studies: {problem: echo, implementations: [slow, good, device], parameters: {length: 30}}");
  REQUIRE(run.status("device") == "passed");
  const nlohmann::json& device = run.of("device");
  CHECK(device["digest"] == run.of("good")["digest"]);
  CHECK(device["seconds"]["compute"]["low"] >= 0.003);  // what the mock sleeps for
  CHECK(device["seconds"]["total"]["rounds"] != device["seconds"]["compute"]["rounds"]);
  CHECK(device["speedup"]["baseline"] == "echo/good/length=30");
  CHECK_THAT(run.out, mentions("with transfers"));
  CHECK(run.json["run"]["machines"][0]["gpu"]["name"] == "Mock GPU");
  CHECK(run.json["run"]["machines"][0]["gpu"]["cuda"] == "12.4");
}

TEST_CASE("outputs are poisoned on the device") {
  const Outcome run = MockGpu().run("studies: {problem: echo, implementations: idle_device}");
  CHECK_THAT(run.reason("idle_device"), mentions("unwritten"));
}

TEST_CASE("a case that does not fit on the device fails with the size") {
  const Outcome run = MockGpu().run(
      "studies: {problem: echo, implementations: device, parameters: {length: 17e6}}");
  CHECK_THAT(run.reason("device"),
             mentions("of 67108864 bytes free") && mentions("bytes on the GPU: out of memory"));
}

TEST_CASE("without a GPU its cases are skipped with the reason said once") {
  MockGpu space;
  space.environment["MOCK_NO_DEVICE"] = "1";
  const std::string spec =
      "studies: {problem: echo, implementations: [good, device], parameters: {length: [1, 2, 3]}}";
  const Outcome run = space.run(spec);
  CHECK(run.code == 0);
  CHECK(run.status("device") == "skipped");
  const std::string said = run.out + run.err;
  REQUIRE_THAT(said, mentions("no device is detected"));
  CHECK(said.find("no device is detected") == said.rfind("no device is detected"));

  CHECK(space.run(spec, {"--require", "cuda"}).code == 3);
  CHECK(space.run(spec, {"--require", "device"}).code == 3);
  CHECK(space.run(spec, {"--require", "good", "--require", "cpu"}).code == 0);
  CHECK(space.run(spec, {"--require", "cdua"}).code == 2);
  CHECK(space.run(spec, {"--only", "*/device/*"}).code == 3);
}

}  // namespace twinbench::tests
