#include "support/catch.hpp"
#include "support/mock_gpu.hpp"

namespace twinbench::tests {
namespace {

Outcome reproduce_elsewhere(const Workspace& there, const nlohmann::json& record,
                            const Words& more = {}) {
  there.write("record.json", record.dump());
  Words words{"reproduce", "record.json", "--json", "out.json"};
  words.insert(words.end(), more.begin(), more.end());
  return there.twinbench(words);
}

}  // namespace

TEST_CASE("a run repeats from its record alone, with its overrides and its choice of cases") {
  const nlohmann::json record =
      MockGpu()
          .run("studies: {problem: echo, implementations: [good, slow, honest_drift, crash]}",
               {"--set", "length=3", "--set", "seed=[4, 5]", "--only", "echo/[gh]*"})
          .json;
  MockGpu there;
  const Outcome again = reproduce_elsewhere(there, record);
  CHECK(again.code == 0);
  REQUIRE(again.json["cases"].size() == 4);
  CHECK(again.json["cases"][2]["name"] == "echo/good/length=3");
  CHECK(again.json["cases"][2]["seed"] == 5);
  CHECK(again.json["cases"][2]["bits"] == "same");
  CHECK(again.json["cases"][2]["time_ratio"]["median"] > 0);
  CHECK(again.json["differences"].empty());
  CHECK(there.twinbench({"show", "--json", "out.json"}).json["run"]["reproduces"] ==
        record["run"]["id"]);
}

TEST_CASE("other bits are a finding unless the implementation never promised its own") {
  nlohmann::json record =
      MockGpu().run("studies: {problem: echo, implementations: [good, honest_drift]}").json;
  MockGpu there;
  record["cases"][1]["digest"] = "0";
  const Outcome allowed = reproduce_elsewhere(there, record);
  CHECK(allowed.code == 0);
  CHECK(allowed.json["cases"][1]["bits"] == "free");

  record["cases"][0]["digest"] = "0";
  record["run"]["plugins"][record["cases"][0]["plugin"].get<int>()]["hash"] = "earlier";
  const Outcome changed = reproduce_elsewhere(there, record, {"--check-only"});
  CHECK(changed.code == 1);
  CHECK(changed.json["same_bits"] == false);
  CHECK_THAT(changed.out,
             mentions("DIFFERENT") && mentions("plugin echo") && mentions("hash earlier"));
}

TEST_CASE("without a GPU its recorded bits are checked by the CPU that claims them") {
  nlohmann::json record = MockGpu().run("studies: {problem: echo, implementations: device}").json;
  MockGpu there;
  there.environment["MOCK_NO_DEVICE"] = "1";
  const Outcome again = reproduce_elsewhere(there, record);
  CHECK(again.code == 0);
  CHECK(again.json["cases"][0]["bits"] == "same");
  CHECK(again.json["cases"][0]["compared_with"] == "echo/good");
  CHECK(again.json["cases"][0]["time_ratio"].is_null());
  CHECK_THAT(again.out, mentions("gpu: was Mock GPU; now none"));

  record["cases"][0]["digest"] = "0";
  CHECK(reproduce_elsewhere(there, record).code == 1);
  record = MockGpu().run("studies: {problem: echo, implementations: device_scratch}").json;
  CHECK(reproduce_elsewhere(there, record).code == 3);
}

TEST_CASE("a record never loads a plugin, and the missing one is named") {
  const MockGpu first;
  Workspace there;
  const Outcome again =
      reproduce_elsewhere(there, first.run("studies: {problem: echo, implementations: good}").json);
  CHECK(again.code == 2);
  CHECK_THAT(again.err, mentions("'echo'") && mentions("--plugin-path"));
}

TEST_CASE("on request a small input file travels in the record, and a large one is looked for") {
  Workspace first;
  Workspace there;
  first.add_plugin("scale.so");
  there.add_plugin("scale.so");
  const std::string spec =
      "studies: {problem: scale, implementations: reference, parameters: {data: in/d.bin}}";
  first.write("in/d.bin", std::string("\0\xff small", 8));
  nlohmann::json record = first.run(spec, {"--embed-files"}).json;
  there.write("in/d.bin", "changed");
  const Outcome restored = reproduce_elsewhere(there, record, {"--embed-files"});
  CHECK(restored.code == 0);
  CHECK_THAT(restored.out, mentions("changed, to hash") && mentions("own copy was used"));
  CHECK(there.twinbench({"show", "--json", "out.json"}).json["run"]["files"] ==
        record["run"]["files"]);
  record["run"]["files"][0]["base64"] = "AAAA";
  CHECK_THAT(reproduce_elsewhere(there, record).err, mentions("is damaged"));

  const std::string large(300'000, 'x');
  first.write("in/d.bin", large);
  record = first.run(spec, {"--embed-files"}).json;
  std::filesystem::remove(first.path("in/d.bin"));
  std::filesystem::remove(there.path("in/d.bin"));
  const Outcome missing = reproduce_elsewhere(there, record);
  CHECK(missing.code == 2);
  CHECK_THAT(missing.err, mentions("in/d.bin") && mentions("--files"));
  there.write("d.bin", large + 'y');
  CHECK(reproduce_elsewhere(there, record).json["differences"][0]["topic"] == "file");
  there.write("brought/d.bin", large);
  CHECK(reproduce_elsewhere(there, record, {"--files", "brought"}).json["differences"].empty());
}

}  // namespace twinbench::tests
