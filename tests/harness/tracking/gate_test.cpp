#include "support/catch.hpp"
#include "support/nights.hpp"

namespace twinbench::harness {

using tests::mentions;

TEST_CASE("history gives each change its first point, time, ratio and commits") {
  Nights nights;
  nights.add(12);
  nights.add(4, [](RunRecord& run) {
    run.cases[0] = timed_case("p/a", 1.25);
    run.header.machines[0].gpu->driver = "560";
    run.header.plugins[0].build = "GCC 13";
  });
  const tests::Outcome history = nights.ask({"history", "--values"});
  CHECK(history.code == 0);
  const nlohmann::json& series = history.json["series"][0];
  CHECK(series["name"] == "p/a");
  CHECK(series["points"] == 16);
  REQUIRE(series["changes"].size() == 1);
  CHECK(series["changes"][0]["index"] == 12);
  CHECK(series["changes"][0]["time"] == "2026-01-13T02:00:00Z");
  CHECK(series["changes"][0]["ratio"].get<double>() == Approx(1.25));
  CHECK(series["values"][12]["value"] == 1.25);
  CHECK(history.json["series"][1]["marks"].size() == 2);
  CHECK_THAT(
      history.out,
      mentions("▁▁▁▁▁▁▁▁▁▁▁▁████") &&
          mentions("+25.0% on 2026-01-13 (c11..c12), with a change of compiler and driver") &&
          mentions("GCC 12 to GCC 13"));

  CHECK(nights.ask({"check"}).code == 1);
  CHECK(nights.ask({"check", "--until", "2026-01-14"}).code == 0);
  CHECK(nights.ask({"check", "--until", "2026-01-15"}).code == 1);
  CHECK(nights.ask({"check", "--only", "p/b"}).code == 0);
  CHECK(nights.ask({"check", "--only", "q*"}).code == 2);
  CHECK(nights.ask({"check", "--threshold", "30%"}).code == 0);
  CHECK_THAT(nights.ask({"check", "--threshold", "0.3"}).err, mentions("30% or 0.3%"));
  CHECK(nights.ask({"check", "--threshold", "-3%"}).code == 2);
}

TEST_CASE("a rebuild, an edited spec or a new parameter at its default keeps the series") {
  Nights nights;
  nights.add(9, [](RunRecord& run) { run.cases[0].parameters["size"] = std::int64_t{5}; });
  nights.add(3, [](RunRecord& run) {
    run.cases[0] = timed_case("p/a", 1.1, 20);
    run.cases[0].parameters = {{"size", std::int64_t{5}}, {"added", true}};
    run.cases[0].seed = 7;
    std::swap(run.cases[0], run.cases[1]);
    run.header.spec = "# reordered";
    run.header.plugins[0] = {"p", "2", "elsewhere/p.so", "11", "GCC 12"};
    run.header.machines[0].host = "two";
    run.header.machines[0].memory_bytes = 1;
    run.header.machines[0].cpu.clock_mhz = 2400;
  });
  const tests::Outcome check = nights.ask({"check"});
  CHECK(check.code == 1);
  REQUIRE(check.json["series"].size() == 2);
  CHECK(check.json["series"][0]["points"] == 12);
}

TEST_CASE("other hardware or another method starts a series, and is no slowdown") {
  const std::vector<std::function<void(RunRecord&)>> changes{
      [](RunRecord& run) { run.header.machines[0].cpu.model = "Epyc"; },
      [](RunRecord& run) { run.header.machines[0].cpu.threads = 4; },
      [](RunRecord& run) { run.header.machines[0].gpu->name = "H200"; },
      [](RunRecord& run) { ++run.header.method; },
      [](RunRecord& run) { ++run.cases[0].revision; },
      [](RunRecord& run) { run.cases[0].conditions["cache"] = std::string("cold"); },
      [](RunRecord& run) { run.cases[0].parameters["data"] = std::string("another default"); },
      [](RunRecord& run) { run.header.files[0].hash = "22"; }};
  for (const auto& change : changes) {
    const auto with_data = [](RunRecord& run, double seconds) {
      run.cases = {timed_case("p/a", seconds)};
      run.cases[0].parameters["data"] = std::string("data.csv");
      run.header.files = {{"data.csv", "11"}};
    };
    Nights nights;
    nights.add(9, [&](RunRecord& run) { with_data(run, 1); });
    nights.add(4, [&](RunRecord& run) {
      with_data(run, 2);
      change(run);
    });
    const tests::Outcome check = nights.ask({"check"});
    INFO(&change - changes.data());
    CHECK(check.code == 3);  // the old series does not vouch for the new
    CHECK_THAT(check.out, mentions("1 new, 1 ended"));
  }
}

TEST_CASE("two machines that share a store are both judged") {
  Nights nights;
  for (int night = 0; night < 12; ++night) {
    nights.add_at(1, night < 9 ? 1 : 1.1);
    nights.add(1, [](RunRecord& run) { run.header.machines[0].cpu.model = "Epyc"; });
  }
  const tests::Outcome check = nights.ask({"check"});
  CHECK(check.code == 1);
  CHECK_THAT(check.out, mentions("p/a [Xeon") && mentions("1 slower, 3 steady"));
}

TEST_CASE("too little history exits with 3 unless new series are allowed") {
  Nights nights;
  CHECK(nights.ask({"check"}).code == 3);
  CHECK(nights.ask({"check", "--allow-new"}).code == 0);
  CHECK_FALSE(exists(nights.path("results")));
  nights.add(7);
  CHECK(nights.ask({"check"}).code == 3);
  nights.add(1, [](RunRecord& run) { run.cases.push_back(timed_case("p/c", 1)); });
  const tests::Outcome check = nights.ask({"check"});
  CHECK(check.code == 0);
  CHECK(check.json["series"][2]["standing"] == "new");
}

TEST_CASE("a case that stops passing fails the check, and its times are left out") {
  for (const Status status :
       {Status::wrong, Status::failed, Status::unconverged, Status::skipped}) {
    Nights nights;
    nights.add(2, [](RunRecord& run) { run.cases[1].status = Status::wrong; });
    CHECK(nights.ask({"check", "--allow-new"}).code == 0);  // p/b has never passed
    nights.add(1, [&](RunRecord& run) {
      run.cases[0].status = status;
      run.cases[0].reason = "it broke";
      run.header.method += status == Status::skipped ? 1 : 0;  // also into a new series
    });
    const tests::Outcome check = nights.ask({"check", "--allow-new"});
    CHECK(check.code == 1);
    CHECK(check.json["series"][0]["points"] == 2);
    CHECK_THAT(check.out, mentions("stopped passing") && mentions("(c1..c2): it broke"));
    CHECK(nights.ask({"check", "--allow-new", "--accept", "p/a", "--note", "known"}).code == 0);
  }
}

TEST_CASE("a kernel that comes to do nothing fails the check, though it is faster") {
  Nights nights;
  const std::string spec = "studies: {problem: chain, implementations: plain}";
  std::filesystem::create_directory(nights.path("build"));
  std::filesystem::copy(tests::fixture("tunable.so"), nights.path("build"));
  nights.environment["TWINBENCH_PLUGIN_PATH"] = nights.path("build");
  CHECK(nights.run(spec).code == 0);
  CHECK(nights.ask({"check", "--allow-new"}).code == 0);
  nights.write("build/tuning", "0 0");
  CHECK(nights.run(spec).code == 1);
  const tests::Outcome check = nights.ask({"check", "--allow-new"});
  CHECK(check.code == 1);
  CHECK(check.json["series"][0]["points"] == 1);
}

TEST_CASE("a changed digest and a vanished case are reported, and do not fail the check") {
  Nights nights;
  int count = 0;
  const auto seeded = [&](RunRecord& run) {
    run.cases.push_back(timed_case("p/a", 4));
    run.cases.back().seed = 1;
    run.cases.back().digest = "bb";
    run.cases.push_back(timed_case("p/random", 1));
    run.cases.back().digest = std::to_string(++count);
  };
  nights.add(9, seeded);
  nights.add(1, [](RunRecord& run) {  // a part of the spec says nothing of the rest
    run.header.only = {"p/b"};
    run.cases.erase(run.cases.begin());
  });
  nights.add(1, [](RunRecord& run) {
    run.header.complete = false;
    run.cases.erase(run.cases.begin());
  });
  const tests::Outcome quiet = nights.ask({"check"});
  CHECK_THAT(quiet.out, mentions("3 steady") && !mentions("digest"));
  CHECK(nights.ask({"history", "--values"}).json["series"][0]["values"][0]["value"] == 2);

  nights.add(2, [&](RunRecord& run) {
    seeded(run);
    run.cases[2].digest = "cc";
    run.cases.erase(run.cases.begin() + 1);
  });
  const tests::Outcome check = nights.ask({"check"});
  CHECK(check.code == 0);
  CHECK_THAT(check.out, mentions("digest under seed 1 changed on 2026-01-12 (c8..c11): bb to cc"));
  CHECK(check.json["series"][1]["standing"] == "vanished");
  CHECK_THAT(nights.ask({"check", "--accept", "*", "--note", "meant"}).out,
             !mentions("digest") && !mentions("vanished"));
}

TEST_CASE("a case that vanished is reported for thirty days, also after a pause in the runs") {
  Nights nights;
  nights.add(9);
  const auto late_without_a_case = [](int night) {
    return [night](RunRecord& run) {
      run.header.started = night_time(night);
      run.cases.pop_back();
    };
  };
  nights.add(1, late_without_a_case(100));
  CHECK(nights.ask({"check"}).json["series"][1]["standing"] == "vanished");
  nights.add(1, late_without_a_case(131));
  CHECK(nights.ask({"check"}).json["series"][1]["standing"] == "ended");
}

TEST_CASE("an accepted slowdown passes, and the next one does not") {
  const std::string note = "safer \"maths\": #12 \\ é\nsecond line";
  Nights nights;
  nights.add(10);
  nights.add_at(3, 1.1);
  CHECK(nights.ask({"check", "--accept", "p/a"}).code == 2);
  CHECK(nights.ask({"check", "--accept", "p/b", "--note", "x"}).code == 2);
  nights.write("twinbench-accepted.yaml", "# ours");
  CHECK(nights.ask({"check", "--accept", "p/a", "--note", note}).code == 0);
  CHECK(read_system_file(nights.path("twinbench-accepted.yaml")).starts_with("# ours\n- series"));
  nights.add_at(10, 1.1);
  const tests::Outcome accepted = nights.ask({"check"});
  CHECK(accepted.code == 0);
  CHECK_THAT(accepted.json["series"][0]["detail"], mentions(note));

  nights.add_at(3, 1.21);
  const tests::Outcome again = nights.ask({"check"});
  CHECK(again.code == 1);
  CHECK(again.json["series"][0]["slowdown"]["ratio"].get<double>() == Approx(1.1));
  nights.write("own.yaml", "- {series: 'p/*', time: 2026-01-24, note: typed}");
  CHECK(nights.ask({"check", "--accepted", "own.yaml"}).code == 0);
  nights.write("own.yaml", "- {series: 'p/*', time: 2026-01-24, note: typed, machine: other}");
  CHECK(nights.ask({"check", "--accepted", "own.yaml"}).code == 1);
  nights.write("own.yaml", "\n- {series: p/a, time: 2026-01-24}");
  CHECK_THAT(nights.ask({"check", "--accepted", "own.yaml"}).err,
             mentions("own.yaml:2") && mentions("needs a note"));
  CHECK(nights.ask({"check", "--accepted", "absent.yaml"}).code == 2);
}

TEST_CASE("the time with transfers can be judged instead") {
  Nights nights;
  nights.add(9);
  nights.add(3, [](RunRecord& run) { run.cases[0].seconds->total.estimate.median = 2; });
  CHECK(nights.ask({"check"}).code == 0);
  CHECK(nights.ask({"check", "--total"}).code == 1);
}

TEST_CASE("Markdown fits a pull request, and names stay text in it and in the terminal") {
  Nights nights;
  std::string csv = "time,name,value\n";
  for (int night = 0; night < 9; ++night) {
    for (int series = 0; series < 300; ++series) {
      csv += fmt::format("{},</b>|*@all\x1b[2J{:_<200},{}\n", night_time(night), series,
                         night < 6 ? 1 : 2);
    }
  }
  nights.write("wide.csv", csv);
  REQUIRE(nights.ask({"import", "wide.csv"}).code == 0);
  const tests::Outcome check = nights.ask({"check", "--markdown", "-"});
  CHECK(check.code == 1);
  CHECK(check.out.size() < 65'536);
  CHECK_THAT(check.out, mentions("fails on 300 series") && mentions("Left out: ") &&
                            mentions(R"(| &lt;/b&gt;\|\*@&#8288;all\\x1b\[2J0)"));
  CHECK_THAT(nights.ask({"history"}).out + nights.ask({"check"}).out, !mentions("\x1b"));
  CHECK_THAT(nights.ask({"check", "--accept", "*J1_*", "--note", "one"}).out,
             mentions("299 slower, 1 accepted"));
}

TEST_CASE("the report charts each series with its changes, commits and marks") {
  Nights nights;
  nights.add(1);
  CHECK_THAT(nights.twinbench({"report", "-o", "-"}).out,
             mentions("</html>") && !mentions("id=\"history\""));
  nights.add(1, [](RunRecord& run) {
    run.header.name = "another study";
    run.cases = {timed_case("private/case", 1)};
  });
  nights.add(10);
  nights.add(3, [](RunRecord& run) {
    run.cases[0] = timed_case("p/a", 1.2);
    run.header.commit = "</svg><b>";
    run.header.machines[0].gpu->driver = "560";
  });
  const std::string page = nights.twinbench({"report", "-o", "-"}).out;
  CHECK_THAT(page, mentions(">+20.0% c11..&lt;/svg&gt;&lt;b&gt;</text>") &&
                       mentions(">driver</text>") && mentions("1 series got slower") &&
                       !mentions("</svg><b>") && !mentions("private/case"));
  CHECK_THAT(nights.twinbench({"report", "-o", "-", "--no-history"}).out, !mentions("got slower"));
}

TEST_CASE("real histories show the steps that Mozilla's detector found") {
  Nights nights;
  tests::Words words{"import"};
  for (const std::string name : {"no_step", "one_step", "three_steps"}) {
    words.push_back(tests::public_data("history/firefox_" + name + ".csv"));
  }
  REQUIRE(nights.ask(words).code == 0);
  const nlohmann::json series = nights.ask({"history"}).json["series"];
  CHECK(series[0]["changes"].empty());
  CHECK(series[0]["standing"] == "unstable");
  CHECK(series[2]["points"] == 1570);
  for (const auto& [which, step] : {std::pair{1, 111}, {2, 899}, {2, 972}, {2, 1551}}) {
    int nearest = 1000;
    for (const nlohmann::json& change : series[which]["changes"]) {
      nearest = std::min(nearest, std::abs(change["index"].get<int>() - step));
    }
    CHECK(nearest <= 3);
  }
}

}  // namespace twinbench::harness
