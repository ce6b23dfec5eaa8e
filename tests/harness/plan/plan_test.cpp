// From a spec's text to its cases.
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "plan/manifest.hpp"
#include "plan/plan.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/small_catalog.hpp"

namespace twinbench::tests {
namespace {

Words planned_cases(const std::string& text, const Words& overrides = {}, const Words& only = {}) {
  const harness::Catalog catalog = small_catalog();
  Words names;
  for (const harness::PlannedPoint& point :
       make_plan(harness::parse_spec(text, "s.yaml", overrides), catalog, {only, 4, derive_nine})
           .points) {
    names.push_back(harness::join(harness::names_of(point.cases), " "));
  }
  return names;
}

/// The values that `parameters` comes to, as case names show them.
std::string planned_values(const std::string& parameters) {
  Words names =
      planned_cases("studies: {problem: p, implementations: a, parameters: {" + parameters + "}}");
  for (std::string& name : names) {
    name = name.size() > 4 ? name.substr(4) : "-";
  }
  return harness::join(names, " ");
}

}  // namespace

TEST_CASE("axes multiply, and a setting is an axis only where it exists") {
  CHECK(planned_cases(
            "studies: {problem: p, parameters: {size: [5, 6]}, settings: {threads: [1, all]}}") ==
        Words{"p/a p/b/threads=1 p/b", "p/a/size=6 p/b/size=6,threads=1 p/b/size=6"});
  CHECK(planned_cases("seed: {from: 1, to: 3, step: 1}\nstudies: {problem: p}").size() == 3);
}

TEST_CASE("numbers, ranges, vectors and choices are read as people write them") {
  CHECK(planned_values("size: [1e6, 1_000_000, 2^20, 010, '7']") ==
        "size=1000000 size=1048576 size=10 size=7");
  CHECK(planned_values("size: 9007199254740993") == "size=9007199254740993");
  CHECK(planned_values("size: {from: 1e3, to: 1e5, factor: 10}") ==
        "size=1000 size=10000 size=100000");
  CHECK(planned_values("rate: {from: -0.1, to: 0.3, step: 0.1}") ==
        "rate=-0.1 rate=0 rate=0.1 rate=0.2 rate=0.3");
  CHECK(planned_values("rate: [1.500, -.inf]") == "rate=1.5 rate=-inf");
  CHECK(planned_values("weights: [1, 2]") == "weights=[1;2]");
  CHECK(planned_values("weights: [[1, 2], [3, 4]]") == "weights=[1;2] weights=[3;4]");
  CHECK(planned_values("weights: 3, mode: EXACT, flag: yes") == "flag=true,mode=exact,weights=3");
  CHECK(planned_values("label: 'a,b=c'") == "label=\"a,b=c\"");
  CHECK(planned_values("derived: [9, 8]") == "- derived=8");
}

TEST_CASE("points are crossed with parameters, and studies that meet share a point") {
  CHECK(planned_cases("studies: {problem: p, implementations: a, parameters: {size: [1, 2]},"
                      " points: [{rate: 1, mode: fast}, {rate: 2}]}") ==
        Words{"p/a/mode=fast,rate=1,size=1", "p/a/mode=fast,rate=1,size=2", "p/a/rate=2,size=1",
              "p/a/rate=2,size=2"});
  CHECK(planned_cases("studies: [{problem: p, implementations: a}, {problem: p}]") ==
        Words{"p/a p/b"});
}

TEST_CASE("each point of a long sweep gets its own defaults and its own refusal") {
  const harness::Catalog catalog = small_catalog();
  const harness::Spec spec = harness::parse_spec(
      "studies: {problem: p, implementations: a, parameters: {size: {from: 1, to: 2e4, step: 1}}}",
      "s.yaml", {});
  std::int64_t refused = 0;
  const auto copy_size = [&](const harness::ResolveTask& task, double /*timeout*/) {
    std::vector<harness::Resolution> resolutions;
    for (const std::vector<harness::Argument>& point : task.points) {
      const harness::Value& size = find_by_name(point, "size")->value;
      resolutions.emplace_back().defaults["derived"] = size;
      resolutions.back().error = std::get<std::int64_t>(size) == refused ? "unlucky" : "";
    }
    return resolutions;
  };
  const harness::Plan plan = make_plan(spec, catalog, {{}, 4, copy_size});
  std::int64_t in_place = 0;
  for (const harness::PlannedPoint& point : plan.points) {
    const harness::Value next = in_place + 1;
    if (point.parameters.at("size") == next && point.parameters.at("derived") == next) {
      ++in_place;
    }
  }
  CHECK(in_place == 20'000);
  refused = GENERATE(1, 10'000, 20'000);
  CHECK_THROWS_WITH(make_plan(spec, catalog, {{}, 4, copy_size}), mentions("unlucky"));
}

TEST_CASE("overrides replace values everywhere, and globs choose cases") {
  const std::string spec = "studies: {problem: p, points: [{size: 1}, {size: 2}]}";
  CHECK(planned_cases(spec, {"size=3", "threads=2"}) == Words{"p/a/size=3 p/b/size=3,threads=2"});
  CHECK(planned_cases(spec, {"size=5"}, {"p/b/*"}) == Words{"p/b"});
  CHECK_THROWS_WITH(planned_cases(spec, {"sise=3"}),
                    mentions("--set sise=3: ") && mentions("'size'?"));
  CHECK_THROWS_WITH(planned_cases(spec, {}, {"q*"}), mentions("no case matches"));
  const harness::Spec timed = harness::parse_spec(
      "measure: {rounds: 3}\nstudies: {problem: p, measure: {timeout: 2min, min_time: 1s}}", "s",
      {"measure.min_time=5ms"});
  CHECK(timed.studies[0].measure == harness::Measure{3, 0.005, 120, 600});
}

TEST_CASE("other encodings, line ends and merge keys give the same cases") {
  const std::string spec =
      "studies:\n- &first {problem: p, implementations: a}\n- {<<: *first, implementations: b}\n";
  std::string windows;
  std::string wide = "\xFF\xFE";
  for (const char letter : spec) {
    windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    wide += std::string{letter, '\0'};
  }
  for (const std::string& text : {spec, "\xEF\xBB\xBF" + windows, wide, "---\n" + spec + "...\n"}) {
    CHECK(planned_cases(text) == Words{"p/a p/b"});
  }
}

TEST_CASE("quotes, letter case, tabs between words and single values change nothing") {
  const std::string clean =
      "seed: [7]\nmeasure: {rounds: 3, min_time: 5us, cache: cold, memory_limit: 2GB}\n"
      "studies:\n- problem: p\n  implementations: [b]\n  tolerate: [b]\n"
      "  points: [{size: 1000, mode: exact, flag: true}]\n  settings: {threads: [all]}\n";
  const std::string typed =
      "seed:\t'7'\t# lucky\n\t\nmeasure: {rounds: \"3\", min_time: 5 \u03bcs, cache: COLD,\t"
      "memory_limit: 2 gb}\nstudies:\n  problem: \"p\"\n  implementations: b\n  tolerate: b\n"
      "  points: {size: \"1e3\", mode: Exact, flag: 'True'}\n  settings: {threads: All}";
  CHECK(planned_cases(typed) == Words{"p/b/flag=true,mode=exact,size=1000"});
  CHECK(planned_cases(typed) == planned_cases(clean));
  const harness::Spec spec = harness::parse_spec(typed, "s");
  CHECK(spec.seeds == std::vector<std::uint64_t>{7});
  CHECK(spec.studies[0].measure == harness::parse_spec(clean, "s").studies[0].measure);
  CHECK(spec.studies[0].measure.memory_limit == 2e9);
  CHECK(planned_values("rate: [1,100,050, 010,020, 1, 000]") ==
        "rate=1 rate=100 rate=50 rate=10 rate=20 rate=0");
}

TEST_CASE("a spec from Windows, in a folder with spaces and accents, runs the same in any locale") {
  Workspace space;
  space.add_plugin("scale.so");
  space.write("mes \u00e9tudes/donn\u00e9es 1.csv", "1\n");
  const std::u16string spec =
      u"\ufeffmeasure: {limits: none}\r\nstudies:\r\n- problem: scale\r\n  implementations: "
      u"reference\r\n"
      u"  parameters: {factors: 1.500, data: donn\u00e9es 1.csv, label: \U0001d706}\r\n";
  space.write("mes \u00e9tudes/\u00e0 faire.yaml",
              std::string(reinterpret_cast<const char*>(spec.data()), 2 * spec.size()));
  // With a decimal comma, and an I whose lower case is not i. Without localedef it is only unknown.
  harness::output_of({"localedef", "-i", "tr_TR", "-f", "ISO-8859-9", space.path("tr_TR")});
  space.environment["LOCPATH"] = space.path("");
  std::set<std::string> digests;
  for (const char* locale : {"C", "C.UTF-8", "tr_TR", "xx_YY.unknown"}) {
    space.environment["LC_ALL"] = locale;
    const Outcome run = space.twinbench(
        {"run", "mes \u00e9tudes/\u00e0 faire.yaml", "--check-only", "--json", "out.json"});
    INFO(locale << run.err);
    REQUIRE(run.code == 0);
    CHECK(run.json["run"]["name"] == "\u00e0 faire");
    CHECK(run.of("reference")["name"] ==
          "scale/reference/data=donn\u00e9es 1.csv,factors=1.5,label=\U0001d706");
    digests.insert(run.of("reference")["digest"].get<std::string>());
  }
  CHECK(digests.size() == 1);
}

TEST_CASE("a bad spec is refused with its place and cause") {
  const std::string study = "studies:\n- problem: p\n  ";
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    const std::string alias = "*a" + std::to_string(level - 1);
    bomb += "a" + std::to_string(level) + ": &a" + std::to_string(level) + " [" +
            harness::join(Words(9, alias), ",") + "]\n";
  }
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"", "s.yaml:1:1: a spec needs 'studies'"},
      {"studys: []", "s.yaml:1:1: a spec has no key 'studys'; did you mean 'studies'?"},
      {"seed: 1\nseed: 2", "s.yaml:2:1: the key 'seed' is repeated"},
      {"seed: 2^53", "s.yaml:1:7: seed 9007199254740992 is out of range"},
      {"name: \"open\nseed: 1\n", "a quote is still open"},
      {"studies:\n\t- problem: p", "s.yaml:2:1: this line is indented with a tab"},
      {"name: \xE9", "s.yaml:1:7: this is not UTF-8"},
      {"name: a\n---\nname: b", "s.yaml:3:1: something follows"},
      {",", "s.yaml:1:"},
      {"name:\xC2\xA0x\nseed: 1", "s.yaml:1:6: this is a no-break space"},
      {"```yaml\nname: x\n```", "this is Markdown"},
      {"name: &a [*a]", "inside the value that it names"},
      {bomb, "with its aliases written out"},
      {std::string(40, '[') + std::string(40, ']'), "more than 32 levels"},
      {"measure: {timeout: 5}", "a time with a unit"},
      {"studies: {problem: q}", "s.yaml:1:20: there is no problem 'q'"},
      {study + "implementations: [c]", "s.yaml:3:21: p has no implementation 'c'"},
      {study + "tolerate: [c]", "p has no implementation 'c'"},
      {study + "parameters: {threads: 1}", "it belongs under 'settings'"},
      {study + "settings: {thread: 1}", "did you mean 'threads'?"},
      {study + "parameters: {size: 1.5}", "s.yaml:3:22: size must be a whole number"},
      {study + "parameters: {size: [1, 0]}", "s.yaml:3:26: size 0 is out of range (at least 1)"},
      {study + "parameters:\n    size:\n", "s.yaml:4:5: size must be a whole number, not nothing"},
      {study + "parameters: {rate: .nan}", "rate must be a number"},
      {study + "parameters: {mode: fats}", "did you mean 'fast'?"},
      {study + "parameters: {data: absent.csv}", "absent.csv: No such file"},
      {study + R"(parameters: {data: in\a.csv})", "write paths with '/'"},
      {study + R"(parameters: {data: "C:\data\a.csv"})", "a backslash starts an escape"},
      {study + R"(parameters: {data: "C:\Users\a.csv"})", "a backslash starts an escape"},
      {study + "parameters: {data: ~/a.csv}", "expands neither ~ nor variables"},
      {study + "parameters: {rate: [5, 10,000]}", "s.yaml:3:26: in a list, 10,000 is two values"},
      {study + "parameters: {weights: [2,048]}", "write 2_048 for one"},
      {study + "parameters:\n    rate: 0,5", "decimals take a point"},
      {study + "parameters: {rate: \u201c5\u201d}", "remove the curly quotes"},
      {study + "parameters: {rate: \u22125}", "write the minus sign as '-'"},
      {study + "implementations: a, b", "a list takes brackets"},
      {std::string("\xFF\xFEn\0a", 5), "s.yaml: it is UTF-16, but has only half of a character"},
      {std::string("n\0a\0", 4), "s.yaml:1:2: this is not UTF-8"},
      {"measure: {memory_limit: 16}", "a size with a unit"},
      {study + "parameters: {size: {from: 1, to: 9, factor: 1}}", "never gets from"},
      {study + "parameters: {size: {from: 1, to: 1e12, step: 1}}", "at most 100000 cases"},
      {study + "parameters: {size: &r {from: 1, to: 1e4, step: 1}, rate: *r, derived: *r}",
       "2000000000000 cases"}};
  for (const auto& [text, message] : refusals) {
    INFO(text);
    CHECK_THROWS_WITH(planned_cases(text), mentions(message));
  }
}

TEST_CASE("a small spec that stands for a great deal is refused before it is written out") {
  const std::string long_range = "{from: 1, to: 1e5, step: 1}";
  CHECK_THROWS_WITH(planned_values("weights: [[1], &r " + long_range + ", " +
                                   harness::join(Words(50, "*r"), ",") + "]"),
                    mentions("the spec's ranges have more than 1000000 values"));
  CHECK_THROWS_WITH(planned_values("size: &r " + long_range + ", weights: *r"),
                    mentions("come to 76294 MB, and the limit is 256 MB"));
  CHECK_THROWS_WITH(planned_values("size: " + long_range + ", label: " + std::string(3000, 'x')),
                    mentions("come to 287 MB"));
}

TEST_CASE("a manifest's mistakes are refused with their place") {
  const Workspace space;
  const auto read = [&](const std::string& fields) {
    space.write("plugin.yaml", "implementations:\n- {problem: p, name: n, " + fields + "}");
    return harness::read_manifest(space.path("plugin.yaml")).implementations.at(0);
  };
  CHECK(read("command: [a, b c], settings: {tile: {kind: integer, default: 4}}")
            .settings.at(0)
            .default_value == harness::Value{std::int64_t{4}});
  CHECK_THROWS_WITH(read("command: a b"), mentions("plugin.yaml:2:34: command must be a list"));
  CHECK_THROWS_WITH(read("comand: [a]"), mentions("did you mean 'command'?"));
}

}  // namespace twinbench::tests
