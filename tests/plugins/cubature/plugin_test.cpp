// The cubature problem, its peers and the example, through the program.
#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

Outcome check_points(const Workspace& space, const std::string& implementations,
                     const std::string& points, const std::string& problem = "cubature") {
  return space.run("studies: {problem: " + problem + ", implementations: [" + implementations +
                       "], points: [" + points + "]}",
                   {"--check-only"});
}

/// The first letter of each case's status, except that `unchecked` is '?'.
std::string statuses(const Outcome& run) {
  INFO(run.err);
  REQUIRE(run.json.contains("cases"));
  std::string letters;
  for (const nlohmann::json& one : run.json["cases"]) {
    const std::string status = one["status"];
    letters += status == "unchecked" ? '?' : status.front();
  }
  return letters;
}

constexpr const char* assorted_points =
    "{}, {integrand: beta, dimensions: 7, method: vegas},"
    "{expression: 'exp(-x1^2) * cos(x2)', lower: [-.inf, 0], method: suave},"
    "{expression: 'prod(x^a)', a: [1, 2, 3], exact: 0.041666666666666664, rtol: 1e-9}";

}  // namespace

TEST_CASE("named integrands and expressions pass on the CPU") {
  const Workspace space;
  const Outcome run = check_points(space, "reference, cpu", assorted_points);
  CHECK(statuses(run) == "pppppppp");
  const auto metric = [&](const char* name) {
    return run.of("cpu")["metrics"][name].get<double>();
  };
  CHECK(metric("true_error") <= metric("error"));
  CHECK(metric("error") <= 1e-3 * metric("integral"));
  CHECK(metric("evaluations") > 0);
  CHECK(run.json["cases"][5]["parameters"]["dimensions"] == 2);
  CHECK(run.json["cases"][5]["checks"][0]["name"] == "vegas");
}

TEST_CASE("the GPU passes with our integrands and with a user's own", "[gpu]") {
  Workspace space;
  space.require_gpu();
  CHECK(statuses(check_points(space, "cuda, cuda_host_driven", assorted_points)) == "pppppppp");
  space.add_plugin("banana.so");
  CHECK(statuses(check_points(space, "cuda", "{rtol: 1e-7}", "banana")) == "p");
}

TEST_CASE("a false claim is wrong and an honest shortfall is unconverged") {
  const Workspace space;
  const Outcome honest =
      check_points(space, "cpu",
                   "{integrand: c0, rtol: 1e-9, max_evaluations: 1e5},"
                   "{expression: 'log(x1 - 0.5)'}, {expression: '0 * x1', max_evaluations: 1e5}");
  CHECK(honest.code == 0);
  CHECK(statuses(honest) == "uuu");
  CHECK_THAT(honest.json["cases"][0]["reason"].get<std::string>(), mentions("budget"));
  CHECK_THAT(honest.json["cases"][1]["reason"].get<std::string>(), mentions("not finite at (0."));
  CHECK_THAT(honest.json["cases"][2]["reason"].get<std::string>(), mentions("zeros"));

  // The last has a bump between the rule's nodes, which only the independent method sees.
  const Outcome claims = check_points(
      space, "cpu",
      "{expression: x1, exact: 0.5004}, {expression: x1, exact: 0.5006},"
      "{expression: '1 + (abs(x1 - 0.2) < 0.05) * (abs(x2 - 0.3) < 0.05)', method: adaptive}");
  CHECK(claims.code == 1);
  CHECK(statuses(claims) == "pww");
}

TEST_CASE("the check finds a far mode itself, and convicts on no run that it cannot trust") {
  const Workspace space;
  const Outcome run = check_points(space, "cpu",
                                   "{expression: 'exp(-x1^2/2) + exp(-(x1-1200)^2/2)', lower: "
                                   "-1e4, upper: 1e4, method: [adaptive, auto]},"
                                   "{expression: x1^-0.9}, {expression: 'abs(x1 - 0.3)^-0.5'}, "
                                   "{expression: '1/sqrt(x1^2+x2^2)', lower: -1}");
  CHECK(statuses(run) == "wpppp");
}

namespace {

void check_batches(const std::string& implementation) {
  Workspace space;
  space.write("sets.csv", "P2\n1\n2\n-1\n");
  const Outcome run = check_points(
      space, implementation,
      "{expression: 'p1 * x1^p2', p: [3, 0], vary: p2, values: [0.5, 2, -0.9]},"
      "{expression: 'p1 * sqrt(p2 * x1)', p: [3, 0], parameter_sets: sets.csv},"
      "{expression: 'exp(-p1 * sum(x^2))', dimensions: 2, upper: .inf, vary: p1, values: [1, 2]},"
      "{integrand: beta, dimensions: 2, vary: alpha, values: [0.5, 3]},"
      "{expression: p1 * x1, vary: p1, values: [2, 4], exact: [1, 2.01]},"
      "{expression: p1 * x1, p: 4}");
  CHECK(statuses(run) == "puppwp");
  const nlohmann::json& cases = run.json["cases"];
  CHECK(cases[0]["metrics"]["integral"][2].get<double>() == Approx(30).epsilon(1e-3));
  CHECK_THAT(cases[1]["reason"].get<std::string>(),
             mentions("1 of 3 members did not converge; in member 3, the integrand is not finite"));
  CHECK(cases[1]["metrics"]["integral"][0].get<double>() == Approx(2).epsilon(1e-3));
  CHECK(cases[1]["metrics"]["values"] == nlohmann::json{1, 2, -1});
  CHECK_THAT(cases[4]["reason"].get<std::string>(), mentions("for member 2"));
  CHECK(space
            .run("measure: {rounds: 1, min_time: 1ms, limits: none}\nstudies: {problem: cubature, "
                 "implementations: " +
                 implementation +
                 ", parameters: {expression: sqrt(p2 * x1), parameter_sets: sets.csv}}")
            .code == 0);
  CHECK(space.twinbench({"report", "-o", "-"}).out.find(">parameter<") != std::string::npos);
  space.add_plugin("banana.so");
  const Outcome own =
      check_points(space, implementation, "{vary: bend, values: [0.1, 0.5]}", "banana");
  CHECK(statuses(own) == "p");
  CHECK(own.of(implementation)["metrics"]["integral"][3].get<double>() ==
        Approx(M_PI).epsilon(1e-3));
}

}  // namespace

TEST_CASE("a batch gives each member its own estimate and outcome") {
  check_batches("reference");
  check_batches("cpu");
}

TEST_CASE("on the GPU a batch gives each member its own estimate and outcome", "[gpu]") {
  Workspace().require_gpu();
  check_batches("cuda");
}

TEST_CASE("the checks refuse garbage in any output") {
  const Workspace space;
  const Outcome audit = space.twinbench(
      {"check-plugin", (installation_root() / "lib/twinbench/plugins/cubature.so").string()});
  INFO(audit.out);
  CHECK(audit.code == 0);
}

TEST_CASE("an answer that nothing can confirm is unchecked") {
  const Workspace space;
  // The rule meets this tolerance, but rounding keeps it from a stricter one.
  const Outcome run = check_points(
      space, "cpu", "{expression: 'x1 * x2', rtol: 5e-15, method: adaptive, max_evaluations: 1e6}");
  CHECK(statuses(run) == "?");
  CHECK_THAT(run.reason("cpu"), mentions("give `exact`"));
}

TEST_CASE("a bad point is refused with its cause") {
  const Workspace space;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"expression: 'x1 + * 2'", "column 6"},
      {"expression: x3, dimensions: 2", "no axis 3"},
      {"expression: 'sum(x)'", "give dimensions"},
      {"expression: x1, integrand: c0", "not both"},
      {"dimensions: 3, a: [1, 2]", "a has 2 numbers"},
      {"dimensions: 31", "30"},
      {"rtol: 0", "both 0"},
      {"u: .inf", "finite"},
      {"alpha: 2", "only to integrand: beta"},
      {"integrand: beta, upper: 2", "within 0 and 1"},
      {"integrand: oscillatory, upper: .inf", "not a finite"},
      {"integrand: corner_peak, lower: -9", "not a finite"},
      {"expression: p2 * x1, p: 1", "it reads p2"},
      {"expression: p1 * p2 * x1, vary: p1, values: [1, 2]", "give"},
      {"expression: p1 * x1, p: 1, vary: p2, values: [1, 2]", "no such number"},
      {"expression: p1 * x1, vary: p1, values: [1, .inf]", "finite"},
      {"expression: p1 * x1, vary: p1, values: [1, 2], exact: 1", "of each member"},
      {"p: 1", "for an expression"},
      {"exact: [1, 2]", "each component"}};
  for (const auto& [point, cause] : cases) {
    const Outcome run = check_points(space, "cpu", "{" + point + "}");
    CHECK(run.code == 2);
    CHECK_THAT(run.err, mentions(cause));
  }
}

TEST_CASE("the peers pass on a smooth integrand and own up to a spent budget") {
  const Workspace space;
  for (const char* peer : {"hcubature", "cuhre"}) {
    const Outcome run = check_points(space, peer,
                                     "{a: [2, 3, 1], upper: 1.5, rtol: 1e-5}, {method: vegas},"
                                     "{rtol: 1e-12, max_evaluations: 1e4}");
    if (run.reason(peer).find("not built") != std::string::npos) {
      skip(run.reason(peer));
    }
    CHECK(statuses(run) == "psu");
  }
}

TEST_CASE("beside a jump, Cuhre fails by its timeout unless its budget is small") {
  const Workspace space;
  // It scans all its regions at each split, so the first budget would last for hours.
  const Outcome run = space.run(
      "studies: {problem: cubature, implementations: [cuhre], measure: {timeout: 3s}, parameters:"
      " {integrand: discontinuous, a: [0.03, 16], u: [0.016, 0.71], rtol: 1e-12,"
      "  max_evaluations: [2e9, 1e4]}}",
      {"--check-only"});
  if (run.reason("cuhre").find("not built") != std::string::npos) {
    skip(run.reason("cuhre"));
  }
  CHECK(statuses(run) == "fu");
  CHECK_THAT(run.reason("cuhre"), mentions("timed out after 3 s"));
}

TEST_CASE("a user's integrand becomes a problem with checks") {
  Workspace space;
  space.add_plugin("banana.so");
  const Outcome run = check_points(space, "reference, cpu", "{rtol: 1e-7}, {lower: 0}", "banana");
  CHECK(statuses(run) == "pppp");
  CHECK(run.of("cpu")["metrics"]["integral"].size() == 2);
  CHECK(check_points(space, "cpu", "{dimensions: 3}", "banana").code == 2);
}

}  // namespace twinbench::tests
