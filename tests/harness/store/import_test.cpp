#include "support/catch.hpp"
#include "support/nights.hpp"

namespace twinbench::harness {
namespace {

using tests::mentions;

/// Each series' values, by its name.
std::map<std::string, std::vector<double>> imported_values(const Nights& nights) {
  std::map<std::string, std::vector<double>> found;
  const tests::Outcome history = nights.ask({"history", "--values"});
  for (const nlohmann::json& series : history.json["series"]) {
    std::vector<double>& values = found[series["name"]];
    for (const nlohmann::json& point : series["values"]) {
      values.push_back(point["value"]);
    }
  }
  return found;
}

std::string benchmark_json(const std::string& date, const std::string& rows) {
  return fmt::format(
      "{{\"context\": {{\"date\": \"{}\", \"num_cpus\": 4}},\n\"benchmarks\": [\n{}]}}", date,
      rows);
}

}  // namespace

TEST_CASE("times are read as people and programs write them, and never guessed") {
  for (const char* text :
       {"2026-01-31T14:00:00Z", "2026-01-31 14:00", "2026/01/31-14:00:00",
        "2026-01-31T15:30:00+01:30", "2026-01-31 06:00:00 -0800", "31.01.2026 14:00",
        "2026-01-31 2:00:00 PM", "20260131T140000Z", "1769868000", "1769868000000"}) {
    INFO(text);
    CHECK(format_timestamp(parse_timestamp(text).value()) == "2026-01-31T14:00:00Z");
  }
  CHECK(format_timestamp(*parse_timestamp("2024-02-29 00:00:00.25")) ==
        "2024-02-29T00:00:00.250000Z");
  for (const char* text :
       {"", "01/02/2026", "2026-02-30", "2026-01-31T25:00", "2026-01-31T14:75",
        "2026-01-31T14:00:75", "2026-01-31 14:00+01:00x", "46053", "today", "2026-01-31 14:00 PST",
        "2026-01", "1970-01-01T00:00+14", "9999-12-31 23:59-14"}) {
    INFO(text);
    CHECK_FALSE(parse_timestamp(text));
  }
}

TEST_CASE("a CSV file is imported in order of time, in one unit, and only once") {
  const Nights nights;
  nights.write("a.csv",
               "Name;Time;Value;Unit\r\nsort;2026-01-03;3,5;ms\r\nsort;2026-01-01;1000;us\r\n"
               "sort;2026-01-01;1000;us\r\n");
  nights.write("b.csv", "time,name,value,unit\n2026-01-02,sort,2,ms\n2026-01-03,sort,0.0035,s\n");
  CHECK(nights.ask({"import", "a.csv"}).json["files"][0]["added"] == 3);
  const nlohmann::json again = nights.ask({"import", "a.csv", "b.csv"}).json["files"];
  CHECK((again[0]["added"] == 0 && again[1]["added"] == 1 && again[1]["known"] == 1));
  CHECK(imported_values(nights)["sort"] == std::vector{0.001, 0.001, 0.002, 0.0035});

  nights.write("b.csv", "time,name,value,unit\n2026-01-09,sort,9,ms\n2026-01-02,sort,5,ms\n");
  CHECK_THAT(nights.ask({"import", "b.csv"}).err, mentions("b.csv:3") && mentions("--replace"));
  CHECK(imported_values(nights)["sort"].size() == 4);
  CHECK(nights.ask({"import", "b.csv", "--replace"}).code == 0);
  CHECK(imported_values(nights)["sort"] == std::vector{0.001, 0.001, 0.005, 0.0035, 0.009});
}

TEST_CASE("a bad file adds nothing, nor do those beside it, and its line is named") {
  const Nights nights;
  nights.write("good.csv", "time,name,value\n2026-01-01,a,1\n");
  const std::string start = "time,name,value\n2026-01-01,b,1\n";
  RunRecord run = night_run(0);
  run.cases.resize(1);
  run.cases[0].machine = 5;
  const std::string run_text = run_to_json(run);
  const auto case_line =
      2 + std::ranges::count(run_text.substr(0, run_text.find("\"cases\"")), '\n');
  std::string misspelt = run_text;
  misspelt.replace(misspelt.find("passed"), 6, "gassed");
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {start + "2026-01-02,b,fast\n", "bad:3: 'fast'"},
           {start + "2026-01-02,b,0\n", "bad:3: the value '0'"},
           {start + "01/02/2026,b,1\n", "bad:3: '01/02/2026' may have the day or the month first"},
           {start + "2026-01-02,,1\n", "bad:3: the name is empty"},
           {start + "2026-01-02,b\n", "bad:3: it has 2 cells"},
           {"whence,name,value\n2026-01-02,b,1\n", "bad:1: the header needs"},
           {benchmark_json("2026-01-01", "{\"name\": \"a\", \"real_time\": 1},\n{\"name\": \"b\"}"),
            "bad:4: expected 'real_time'"},
           {benchmark_json("2026-01-01", "\n{\"name\" 1}"), "bad:4: it is not JSON"},
           {benchmark_json("2026-01-01", R"({"name": "_mean", "run_type": "aggregate"})"),
            "bad:3: the name is empty"},
           {benchmark_json("soon", ""), "bad:1: date: 'soon'"},
           {run_text, fmt::format("bad:{}: machine", case_line)},
           {misspelt, fmt::format("bad:{}: cannot be read", case_line)},
           {"{\"format\": 1,\n\"run\": ", "line 2"},
           {"{\"context\": " + std::string(100'000, '['), "nested"},
           {"{}", "bad:1: it is of no known kind"}}) {
    nights.write("bad", text);
    const tests::Outcome outcome = nights.ask({"import", "good.csv", "bad"});
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, mentions(message));
  }
  CHECK(imported_values(nights).empty());
}

TEST_CASE("lower is better unless the file or the command says otherwise") {
  std::string plain = "time,name,value\n";
  std::string told = "time,name,value,better\n";
  for (int night = 0; night < 12; ++night) {
    const std::string row = fmt::format("{},rate,{}", night_time(night), night < 9 ? 100 : 80);
    plain += row + '\n';
    told += row + ",lower\n";
  }
  const Nights nights;
  nights.write("plain.csv", plain);
  nights.write("told.csv", told);
  for (const auto& [words, code] : {std::pair{tests::Words{"import", "plain.csv"}, 0},
                                    {{"import", "plain.csv", "--higher-is-better"}, 1},
                                    {{"import", "plain.csv"}, 1},
                                    {{"import", "told.csv"}, 0}}) {
    CHECK(nights.ask(words).code == 0);
    CHECK(nights.ask({"check"}).code == code);
  }
}

TEST_CASE("an imported series that stops is reported, but one that is only rarer is not") {
  std::string csv = "time,name,value\n";
  for (int night = 0; night < 26; ++night) {
    csv += night_time(night) + ",nightly,1\n";
    csv += night % 7 == 0 ? night_time(night) + ",weekly,1\n" : "";
    csv += night < 24 ? night_time(night) + ",dropped,1\n" : "";
    csv += night < 24 ? night_time(night) + (night < 12 ? ",slowed,1\n" : ",slowed,2\n") : "";
  }
  const Nights nights;
  nights.write("a.csv", csv);
  CHECK(nights.ask({"import", "a.csv"}).code == 0);
  const nlohmann::json series = nights.ask({"check"}).json["series"];
  CHECK(series[0]["standing"] == "vanished");
  CHECK(series[2]["standing"] == "slower");
  CHECK(series[3]["standing"] == "new");
  CHECK_THAT(nights.twinbench({"report", "-o", "-"}).out,
             mentions("last measured on 2026-01-24; +100.0% on 2026-01-13"));
}

TEST_CASE("Google Benchmark's old and new JSON join one series, without their aggregates") {
  const Nights nights;
  nights.write("old.json", benchmark_json("2015/03/17-18:40:25", R"(
    {"name": "a/8", "real_time": 1e9}, {"name": "a/8", "real_time": 9e9},
    {"name": "a/8", "real_time": 2e9}, {"name": "a/8_mean", "real_time": 4e9},
    {"name": "a/8_stddev", "real_time": 3e9}, {"name": "rolling_mean", "real_time": 5e9},
    {"name": "a_BigO", "real_coefficient": 1}, {"name": "a_RMS", "rms": 0.1})"));
  nights.write("windows.json", benchmark_json("05/23/18 17:33:14", R"(
    {"name": "a/8", "real_time": 2.5, "time_unit": "s"})"));
  nights.write("new.json", benchmark_json("2026-01-31T10:00:27+01:00", R"(
    {"name": "a/8_median", "run_name": "a/8", "run_type": "aggregate", "aggregate_name": "median",
     "real_time": 3000, "time_unit": "ms", "label": "NaN \" inf", "odd": -Infinity},
    {"name": "a/8_cv", "run_name": "a/8", "run_type": "aggregate", "aggregate_name": "cv",
     "real_time": NaN},
    {"name": "rolling_mean", "run_type": "iteration", "error_occurred": true,
     "error_message": "no input"})"));
  CHECK(nights.ask({"import", "new.json", "old.json", "windows.json", "old.json"}).code == 0);
  using Expected = std::map<std::string, std::vector<double>>;
  CHECK(imported_values(nights) == Expected{{"a/8", {2, 2.5, 3}}, {"rolling_mean", {5}}});
  const tests::Outcome check = nights.ask({"check"});
  CHECK(check.code == 1);
  CHECK_THAT(check.out, mentions("no input"));
}

TEST_CASE("real files of Google Benchmark are imported") {
  const Nights nights;
  for (const std::string name : {"2018_gpu", "2019", "bare_nan"}) {
    const std::string file = tests::public_data("history/gbench_" + name + ".json");
    CHECK(nights.ask({"import", file}).code == 0);
  }
  auto values = imported_values(nights);
  CHECK(values.size() == 29);
  CHECK(values["fib_10"].at(0) == Approx(214.9898e-9));
  CHECK(values["j/iterations:2/repeats:2/manual_time"] == std::vector{0.001});
}

TEST_CASE("a run's JSON is imported whole, once, and may finish a run that was cut short") {
  const Nights nights;
  RunRecord run = night_run(1);
  nights.write("whole.json", run_to_json(run));
  nights.write("longer_id.json", run_to_json(night_run(10)));
  run.cases.pop_back();
  run.header.complete = false;
  nights.write("part.json", run_to_json(run));
  run.cases[0] = timed_case("p/a", 3);
  nights.write("other.json", run_to_json(run));

  const nlohmann::json files =
      nights.ask({"import", "part.json", "whole.json", "whole.json", "part.json", "longer_id.json"})
          .json["files"];
  CHECK((files[0]["added"] == 1 && files[1]["added"] == 1));
  CHECK((files[2]["added"] == 0 && files[3]["added"] == 0));
  CHECK(nights.twinbench({"show", "night1", "--json", "-"}).out ==
        read_system_file(nights.path("whole.json")));
  CHECK_THAT(nights.ask({"import", "other.json"}).err, mentions("another run has the id 'night1'"));
  CHECK(imported_values(nights)["p/a"] == std::vector{1.0, 1.0});
  CHECK(nights.ask({"import", "other.json", "--replace"}).code == 0);
  CHECK(imported_values(nights)["p/a"] == std::vector{3.0, 1.0});
  CHECK(imported_values(nights)["p/b"].size() == 1);
}

TEST_CASE("a store of the first release keeps its history, and only a writer changes it") {
  const Nights nights;
  const auto path = nights.path("results/twinbench.db");
  create_directory(path.parent_path());
  Database(path, true).execute(read_system_file(tests::fixture("schema_2.sql")));
  const std::string released = read_system_file(path);
  const auto before = imported_values(nights);
  CHECK(before.size() == 4);
  CHECK(before.at("echo/device").at(0) == Approx(0.0031515825));
  CHECK_THROWS(Store(path, false).put_header({}));
  CHECK(read_system_file(path) == released);

  CHECK(nights.ask({"import", tests::fixture("format_1.json")}).json["files"][0]["known"] == 4);
  CHECK(read_system_file(path) != released);
  CHECK(imported_values(nights) == before);
}

}  // namespace twinbench::harness
