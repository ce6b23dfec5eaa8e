// From a spec's text to its cases.
#include "plan/plan.hpp"

#include <random>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "plan/manifest.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

Words planned_cases(const std::string& text, const Words& overrides = {}, const Words& only = {}) {
  using harness::Parameter;
  harness::Plugin plugin;
  harness::Problem& problem = plugin.problems.emplace_back();
  problem.name = "p";
  problem.resolves = true;
  problem.parameters = {
      {.name = "size", .kind = TWINBENCH_INTEGER, .default_value = std::int64_t{5}, .minimum = 1},
      {.name = "rate", .kind = TWINBENCH_REAL},
      {.name = "derived", .kind = TWINBENCH_INTEGER},
      {.name = "mode", .kind = TWINBENCH_CHOICE, .choices = {"fast", "exact"}},
      {.name = "label", .kind = TWINBENCH_TEXT},
      {.name = "flag", .kind = TWINBENCH_BOOL},
      {.name = "data", .kind = TWINBENCH_FILE},
      {.name = "weights", .kind = TWINBENCH_VECTOR}};
  plugin.implementations.resize(2);
  plugin.implementations[0].problem = plugin.implementations[1].problem = "p";
  plugin.implementations[0].name = "a";
  plugin.implementations[1].name = "b";
  plugin.implementations[1].settings = {Parameter{.name = "threads", .kind = TWINBENCH_INTEGER}};
  harness::Catalog catalog;
  catalog.add(plugin);
  const auto resolve = [](const harness::ResolveTask& task, double /*timeout*/) {
    return std::vector(task.points.size(),
                       harness::Resolution{{{"derived", std::int64_t{9}}}, "", ""});
  };
  Words names;
  for (const harness::PlannedPoint& point :
       make_plan(harness::parse_spec(text, "s.yaml", overrides), catalog, {only, 4, resolve})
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
      {study + "parameters: {size: {from: 1, to: 9, factor: 1}}", "never gets from"},
      {study + "parameters: {size: {from: 1, to: 1e12, step: 1}}", "at most 100000 cases"},
      {study + "parameters: {size: &r {from: 1, to: 1e4, step: 1}, rate: *r, derived: *r}",
       "2000000000000 cases"}};
  for (const auto& [text, message] : refusals) {
    INFO(text);
    CHECK_THROWS_WITH(planned_cases(text), mentions(message));
  }
}

TEST_CASE("a damaged spec is planned or refused, and never anything else") {
  const std::string sound =
      "seed: [1, 2]\nmeasure: {min_time: 2ms}\nstudies:\n- &s\n  problem: p\n  parameters:\n"
      "    size: {from: 1, to: 4, step: 2}\n    weights: [[1], [2, 3]]\n- <<: *s\n  points: "
      "[{rate: \"1\"}]\n";
  const std::string marks = "[]{},:&*-'\"\n #|>!?^e9.";
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = sound;
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
      const std::size_t place = random() % text.size();
      const std::size_t removed = random() % 3;
      text.replace(place, removed, 1, marks[random() % marks.size()]);
    }
    INFO(text);
    try {
      planned_cases(text);
    } catch (const harness::InputError& error) {
      refused += std::string_view(error.what()).starts_with("s.yaml:") ? 1 : 1'000'000;
    }
  }
  CHECK((refused > 1000 && refused < 2000));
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
