// What becomes of plugins that misbehave.
#include <thread>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {

TEST_CASE("each misbehaviour gets its status and reason while the other cases are stored") {
  const std::vector<std::array<std::string, 3>> expected{
      {"crash", "failed", "SIGSEGV"},
      {"aborts", "failed", "SIGABRT"},
      {"exits", "failed", "exited with code 0 while running"},
      {"throws", "failed", "no luck"},
      {"hang", "failed", "timed out after 2 s while running"},
      {"shortens", "failed", "'copy' is not an output of variable length"},
      {"nothing", "wrong", "left 100 of the 100 elements of 'copy' unwritten"},
      {"only_first", "wrong", "unwritten"},
      {"off_by_one", "wrong", "mismatches"},
      {"overrun", "wrong", "past the end of 'copy'"},
      {"scribble", "wrong", "changed the input 'values'"},
      {"drifting", "wrong", "changed between calls"},
      {"per_process", "wrong", "changed between calls"},
      {"impostor", "wrong", "differ from those of echo/good"},
      {"gives_up", "unconverged", "the budget ran out"},
      {"declines", "skipped", "not today"},
      {"unbuilt", "skipped", "it was not built"},
      {"elsewhere", "skipped", "abacus"},
      {"chatty", "passed", ""},
      {"honest_drift", "passed", ""},
      {"poison_valued", "passed", ""},
      {"good", "passed", ""}};
  std::string names;
  for (const auto& [name, status, reason] : expected) {
    names += name + ", ";
  }
  Workspace space;
  space.add_plugin("echo.so");
  const Outcome run = space.run("studies: {problem: echo, implementations: [" + names + "]}",
                                {"--set", "measure.timeout=2s"});
  CHECK(run.code == 1);
  for (const auto& [name, status, reason] : expected) {
    INFO(name << ": " << run.reason(name));
    CHECK(run.status(name) == status);
    CHECK_THAT(run.reason(name), mentions(reason));
    CHECK((status == "passed" || run.of(name)["speedup"].is_null()));
  }
  CHECK_THAT(run.reason("crash"), mentions("last words \\xff\\x1b[2J"));
  CHECK(run.out.size() + run.err.size() < 20'000);
  CHECK(space.twinbench({"show", "--json", "out.json"}).json == run.json);
}

TEST_CASE("a rounded normal is wrong and fails the run unless it is tolerated") {
  Workspace space;
  space.add_plugin("echo.so");
  const std::string study =
      "studies: {problem: poisson, implementations: [cpu, rounded_normal], parameters: {rate: 100}";
  const Outcome strict = space.run(study + "}", {"--check-only"});
  CHECK(strict.code == 1);
  CHECK(strict.status("rounded_normal") == "wrong");
  CHECK_THAT(strict.reason("rounded_normal"), mentions("skewness"));
  const Outcome tolerant = space.run(study + ", tolerate: rounded_normal}", {"--check-only"});
  CHECK(tolerant.code == 0);
  CHECK(tolerant.status("rounded_normal") == "wrong");
}

TEST_CASE("a file that cannot be used is named with the cause and the rest still work") {
  Workspace space;
  space.write("plugins/notes.so", std::string(200, 'x'));
  for (const char* name : {"no_entry.so", "later_abi.so", "crash_on_load.so", "bad_default.so"}) {
    space.add_plugin(name);
  }
  space.write("plugins/mine/plugin.yaml",
              "implementations: {problem: poison, name: n, command: [x]}");
  const Outcome list = space.twinbench({"list", "--plugin-path", "plugins"});
  CHECK(list.code == 0);
  CHECK_THAT(list.out, mentions("poisson"));
  CHECK_THAT(list.err, mentions("unknown problem 'poison'; did you mean 'poisson'?"));
  CHECK_THAT(list.err, mentions("notes.so: it cannot be loaded as a shared library: invalid ELF"));
  CHECK_THAT(list.err, mentions("no_entry.so: it is not a twinbench plugin"));
  CHECK_THAT(list.err, mentions("later_abi.so: it was built for plugin ABI version 2"));
  CHECK_THAT(list.err, mentions("crash_on_load.so: crashed with SIGSEGV"));
  CHECK_THAT(list.err, mentions("parameter 'level': its default 5 is out of range"));
}

TEST_CASE("two plugins that define one name are both named") {
  Workspace space;
  space.add_plugin("scale.so");
  std::filesystem::copy_file(fixture("scale.so"), space.path("twin.so"));
  CHECK(space.run("studies: {problem: scale}", {"--dry-run"}).code == 0);  // not found unasked
  const Outcome run = space.run("studies: {problem: scale}", {"--plugin-path", "."});
  CHECK(run.code == 2);
  CHECK_THAT(run.err, mentions("scale.so and " + space.path("twin.so").string()));
}

TEST_CASE("a point that cannot be prepared fails its cases and spares the next point") {
  Workspace space;
  space.add_plugin("scale.so");
  const Outcome run = space.run(
      "studies: {problem: scale, implementations: reference, parameters: {broken: [true, false]}}");
  CHECK(run.json["cases"][0]["status"] == "failed");
  CHECK_THAT(run.reason("reference"), mentions("broken on purpose"));
  CHECK(run.json["cases"][1]["status"] == "passed");
}

TEST_CASE("an array larger than memory fails with the sizes") {
  const Outcome run = Workspace().run(
      "studies: {problem: poisson, implementations: cpu, parameters: {samples: 2^40}}");
  CHECK(run.status("cpu") == "failed");
  CHECK_THAT(run.reason("cpu"), mentions("needs 4398046511104 bytes"));
}

TEST_CASE("a worker dies with its host and the run is marked unfinished") {
  Workspace space;
  space.add_plugin("echo.so");
  space.write("spec.yaml", "studies: {problem: echo, implementations: hang}");
  const auto eventually = [](const auto& holds) {
    for (int tries = 0; tries < 3000 && !holds(); ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return holds();
  };
  harness::Process host(space.launch({"run", "spec.yaml"}));
  const auto worker = [&] { return harness::read_system_file(space.path("worker.pid")); };
  REQUIRE(eventually([&] { return worker().ends_with('\n'); }));
  host.finish();
  const std::string command_line = "/proc/" + std::to_string(std::stoi(worker())) + "/cmdline";
  CHECK(eventually([&] { return harness::read_system_file(command_line).empty(); }));
  CHECK_THAT(space.twinbench({"runs"}).out, mentions("did not finish"));
}

TEST_CASE("check-plugin finds each kind of mistake") {
  const Workspace space;
  const Outcome audit = space.twinbench(
      {"check-plugin", fixture("echo.so"), "--set", "measure.timeout=2s", "--set", "length=5"});
  CHECK(audit.code == 1);
  const auto line = [&](const std::string& name) {
    const std::size_t start = audit.out.rfind('\n', audit.out.find("echo/" + name + "/")) + 1;
    return audit.out.substr(start, audit.out.find('\n', start) - start);
  };
  CHECK(line("good").starts_with("passed"));
  CHECK(line("honest_drift").starts_with("passed"));
  CHECK_THAT(line("nothing"), mentions("unwritten"));
  CHECK_THAT(line("overrun"), mentions("past the end"));
  CHECK_THAT(line("scribble"), mentions("changed the input"));
  CHECK_THAT(line("memo"), mentions("state left from the previous call"));

  const Outcome lenient = space.twinbench({"check-plugin", fixture("lenient.so")});
  CHECK(lenient.code == 1);
  CHECK_THAT(lenient.out, mentions("passed      lenient/constant"));
  CHECK_THAT(lenient.out, mentions("accept garbage: zeros in 'answer'"));
  CHECK(space.twinbench({"check-plugin", fixture("bad_default.so")}).code == 2);
  CHECK(space.twinbench({"check-plugin", installation_root() / "lib/twinbench/plugins/limits.so"})
            .code == 0);
}

}  // namespace twinbench::tests
