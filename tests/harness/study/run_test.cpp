// The commands, from the outside.
#include <twinbench/sdk/npy.hpp>

#include <fcntl.h>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

struct WithFixtures : Workspace {
  WithFixtures() {
    add_plugin("echo.so");
    add_plugin("scale.so");
  }
};

constexpr const char* good_echo = "studies: {problem: echo, implementations: good}";

/// What the program shows on a terminal.
std::string on_terminal(const Workspace& space, const Words& words) {
  const harness::Descriptor master(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  REQUIRE(unlockpt(master.get()) == 0);
  harness::Descriptor slave(open(ptsname(master.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
  harness::Launch launch = space.launch(words);
  launch.descriptors = {{1, slave.get()}, {2, slave.get()}};
  launch.environment["TERM"] = "xterm";
  const harness::Process process(launch);
  slave = {};
  std::string shown;
  try {
    while (harness::read_some(master.get(), shown)) {
    }
  } catch (const std::system_error&) {
    return shown;  // a terminal whose other end has closed gives an error, not an end of file
  }
  return shown;
}

}  // namespace

TEST_CASE("a run records its cases and what repeating it needs") {
  const WithFixtures space;
  space.write("my data.txt", "1");
  const Outcome run = space.run(
      "name: mine\nseed: 7\nstudies:\n- {problem: echo, implementations: good, settings: {threads: "
      "1}}\n"
      "- {problem: scale, implementations: reference, parameters: {data: my data.txt}}",
      {"--set", "measure.rounds=6", "--set", "measure.min_time=200ms", "--commit", "abc"});
  REQUIRE(run.code == 0);
  const nlohmann::json& header = run.json["run"];
  CHECK(run.json["format"] == 1);
  CHECK(header["complete"] == true);
  CHECK(header["spec"] == harness::read_system_file(space.path("spec.yaml")));
  CHECK(header["overrides"] == Words{"measure.rounds=6", "measure.min_time=200ms"});
  CHECK(header["commit"] == "abc");
  CHECK(header["files"][0]["path"] == "my data.txt");
  CHECK(header["files"][0]["hash"].get<std::string>().size() == 32);
  CHECK(header["machines"][0]["cpu"]["threads"] >= 1);

  const nlohmann::json& good = run.of("good");
  CHECK(good["name"] == "echo/good/threads=1");
  CHECK(good["seed"] == 7);
  CHECK(good["parameters"]["length"] == 100);
  CHECK(good["calls"] > 1);
  CHECK(good["work"]["count"] == 100);
  CHECK(good["metrics"]["odd"] == Words{"nan", "inf", "-inf"});
  CHECK(good["checks"][0]["passed"] == true);
  const nlohmann::json& compute = good["seconds"]["compute"];
  CHECK(compute["rounds"].size() == 6);
  CHECK(compute["low"] <= compute["median"]);
  CHECK(compute["median"] <= compute["high"]);
  const nlohmann::json& plugin = header["plugins"][good["plugin"].get<int>()];
  CHECK(plugin["name"] == "echo");
  CHECK_THAT(plugin["build"].get<std::string>(), mentions("-Wall"));
}

TEST_CASE("the commit and the dirty flag are those of the spec's repository") {
  const WithFixtures space;
  const auto git = [&](const Words& words) {
    Words command{
        "git", "-C", space.path(""), "-c", "user.name=t", "-c", "user.email=t@example.org"};
    command.insert(command.end(), words.begin(), words.end());
    return harness::output_of(command);
  };
  if (!git({"init", "-q"})) {
    skip("git is not installed");
  }
  space.write("tracked", "1");
  REQUIRE((git({"add", "tracked"}) && git({"commit", "-qm", "first"})));
  const nlohmann::json clean = space.run(good_echo).json["run"];
  CHECK(clean["commit"].get<std::string>() + '\n' == git({"rev-parse", "HEAD"}).value_or(""));
  CHECK(clean["dirty"] == false);
  space.write("tracked", "2");
  CHECK(space.run(good_echo).json["run"]["dirty"] == true);
}

TEST_CASE("runs and show read back what was stored") {
  const WithFixtures space;
  CHECK(space.twinbench({"show"}).code == 2);
  const Outcome first =
      space.run(std::string("name: \"x'); DROP TABLE runs; \\e[2J\"\n") + good_echo);
  const Outcome second = space.run(good_echo);
  const std::string id = first.json["run"]["id"];
  CHECK_THAT(space.twinbench({"runs"}).out, mentions("x'); DROP TABLE runs; \\x1b[2J"));
  CHECK(space.twinbench({"show"}).out == second.out);
  CHECK(space.twinbench({"show", id}).out == first.out);
  space.write("kept.json", first.json.dump());
  CHECK(nlohmann::json::parse(space.twinbench({"show", "kept.json", "--json", "-"}).out) ==
        first.json);
  CHECK(space.twinbench({"show", "2"}).code == 2);  // both ids start so
}

TEST_CASE("a bad spec or command line exits with 2 and nothing runs") {
  const WithFixtures space;
  const Outcome run =
      space.run("studies:\n- problem: echo\n- problem: poisson\n  parameters:\n    rat: 3");
  CHECK(run.code == 2);
  CHECK_THAT(run.err,
             mentions("spec.yaml:5:5: poisson has no parameter 'rat'; did you mean 'rate'?"));
  CHECK_THAT(space.run("studies:\n- problem: scale\n  parameters: {rows: 13}").err,
             mentions("spec.yaml:3:22: 13 rows are unlucky"));
  CHECK_THAT(space.run(good_echo, {"--dryrun"}).err, mentions("did you mean '--dry-run'?"));
  for (const Words& words : std::vector<Words>{{},
                                               {"rnu"},
                                               {"run"},
                                               {"run", "absent.yaml"},
                                               {"describe", "poison"},
                                               {"list", "more"}}) {
    CHECK(space.twinbench(words).code == 2);
  }
  CHECK_FALSE(std::filesystem::exists(space.path("results")));
}

TEST_CASE("a destination that cannot be written exits with 3 before anything runs") {
  const WithFixtures space;
  space.write("file", "not a database, and not a folder");
  for (const Words& words : std::vector<Words>{{"--store", "file"},
                                               {"--store", "file/x.db"},
                                               {"--json", "file/x"},
                                               {"--save-outputs", "file/x"}}) {
    const Outcome run = space.run(good_echo, words);
    CHECK(run.code == 3);
    CHECK_THAT(run.err, !mentions("[1/1]"));
  }
  CHECK(harness::read_system_file(space.path("file")) == "not a database, and not a folder");
}

TEST_CASE("a dry run lists the cases and stores nothing") {
  const WithFixtures space;
  const Outcome run = space.run(good_echo, {"--dry-run", "--set", "length=[100, 2^10]"});
  CHECK(run.out == "echo/good\necho/good/length=1024\n");
  CHECK_FALSE(std::filesystem::exists(space.path("results")));
}

TEST_CASE("check-only makes one call and reports no times") {
  const Outcome run =
      WithFixtures().run("studies: {problem: echo, implementations: only_first}", {"--check-only"});
  CHECK(run.status("only_first") == "passed");
  CHECK(run.of("only_first")["seconds"].is_null());
}

TEST_CASE("saved outputs are numbered by case, also where two cases agree") {
  const WithFixtures space;
  REQUIRE(
      space
          .run("studies: {problem: echo, implementations: [declines, good, carrier], parameters: "
               "{length: [2, 3]}}",
               {"--save-outputs", "saved"})
          .code == 0);
  CHECK_FALSE(std::filesystem::exists(space.path("saved/0")));
  CHECK(sdk::read_npy(space.path("saved/2/copy.npy")).as<int>() == std::vector{1, 2});
  CHECK(sdk::read_npy(space.path("saved/4/copy.npy")).as<int>() == std::vector{1, 2, 3});
  CHECK(sdk::read_npy(space.path("saved/4/extra.npy")).shape == std::vector<std::int64_t>{0});
}

TEST_CASE("a reference's tolerance passes rounding and shows the worst element of a failure") {
  const WithFixtures space;
  const Outcome run = space.run(
      "studies: {problem: scale, implementations: inexact, settings: {error: [1e-9, 0.5]}}");
  CHECK(run.json["cases"][0]["status"] == "passed");
  CHECK(run.json["cases"][1]["status"] == "wrong");
  CHECK_THAT(run.out, mentions("scaled[1, 2] is 12.5 and the reference's is 12"));
  CHECK(space.run("studies: {problem: unjudged}").status("plain") == "unchecked");
}

TEST_CASE("a tolerance that a problem sets for each point grows with the size") {
  const Outcome run = WithFixtures().run(
      "studies: {problem: scale, implementations: inexact, settings: {error: 1e-4}, parameters: "
      "{mode: [fast, exact], rows: [2, 1000]}}",
      {"--check-only"});
  REQUIRE(run.json["cases"].size() == 4);
  for (const auto& result : run.json["cases"]) {
    const bool widened =
        result["parameters"]["mode"] == "exact" && result["parameters"]["rows"] == 1000;
    CHECK(result["status"] == (widened ? "passed" : "wrong"));
  }
}

TEST_CASE("an implementation's own transfers count towards the total alone") {
  const Outcome run = WithFixtures().run("studies: {problem: echo, implementations: carrier}");
  REQUIRE(run.status("carrier") == "passed");
  CHECK(run.of("carrier")["metrics"]["extras"] == -1);
  CHECK(run.of("carrier")["seconds"]["total"]["median"] >= 0.002);  // what its download sleeps for
  CHECK(run.of("carrier")["seconds"]["compute"] != run.of("carrier")["seconds"]["total"]);
}

TEST_CASE("a size that would pass the timeout is skipped") {
  const Outcome run = WithFixtures().run(
      "studies: {problem: echo, implementations: slow, parameters: {length: [20, 1e6]}}");
  CHECK(run.code == 0);
  CHECK(run.json["cases"][1]["status"] == "skipped");
  CHECK_THAT(run.out, mentions("too slow"));
}

TEST_CASE("Google Benchmark's variables cannot skip the timing") {
  WithFixtures space;
  space.environment["BENCHMARK_FILTER"] = "nothing";
  space.environment["BENCHMARK_LIST_TESTS"] = "true";
  CHECK(space.run(good_echo).status("good") == "passed");
}

TEST_CASE("a terminal gets a bar and colour, NO_COLOR takes the colour, and a file gets neither") {
  WithFixtures space;
  space.environment["NO_COLOR"] = std::nullopt;
  const Outcome plain = space.run(good_echo);
  CHECK((plain.out + plain.err).find_first_of("\x1b\r") == std::string::npos);
  CHECK_THAT(on_terminal(space, {"run", "spec.yaml"}),
             mentions("s left") && mentions("\x1b[32mpassed"));
  space.environment["NO_COLOR"] = "1";
  CHECK_THAT(on_terminal(space, {"run", "spec.yaml"}), mentions("passed") && !mentions("\x1b[0m"));
}

TEST_CASE("profile runs one case in the program's own process") {
  const WithFixtures space;
  CHECK(space.run("studies: {problem: echo}", {"--profile"}).code == 2);
  const std::string digest = space.run(good_echo).of("good")["digest"];
  CHECK_THAT(space.run(good_echo, {"--profile"}).err, mentions(digest));
  CHECK(space.run("studies: {problem: echo, implementations: aborts}", {"--profile"}).code == -6);
}

TEST_CASE("a tool after the options runs the profiled case") {
  const WithFixtures space;
  const std::string digest = space.run(good_echo).of("good")["digest"];
  const auto profile = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"run", "spec.yaml"});
    return space.twinbench(words);
  };
  const auto traced = profile({"--profile", "--", "sh", "-c", "echo under $0; \"$@\"", "a tool"});
  CHECK(traced.code == 0);
  CHECK(traced.out == "under a tool\n");
  CHECK_THAT(traced.err, mentions(digest));
  CHECK_THAT(profile({"--profile", "--", "no-such-tool"}).err, mentions("cannot run no-such-tool"));
  CHECK_THAT(profile({"--", "sh"}).err, mentions("needs --profile"));
}

TEST_CASE("list, describe, help and version answer") {
  const WithFixtures space;
  CHECK_THAT(space.twinbench({"list"}).out, mentions("curand_host"));
  CHECK_THAT(space.twinbench({"describe", "poisson"}).out,
             mentions("skewness") && mentions("samples"));
  CHECK(space.twinbench({"describe", "scale", "--json", "out.json"}).json["reference"] ==
        "reference");
  CHECK_THAT(space.twinbench({"--help"}).out, mentions("describe PROBLEM"));
  CHECK_THAT(space.twinbench({"run", "--help"}).out, mentions("--save-outputs"));
  CHECK(space.twinbench({"--version"}).out.starts_with("twinbench 0."));
}

}  // namespace twinbench::tests
