// Answers against exact values.
#include <fstream>
#include <iterator>
#include <random>
#include <sstream>

#include "integrators.hpp"

namespace twinbench::tests {
namespace {

struct GenzRow {
  std::string name;
  Member member;
  double exact;
};

std::vector<GenzRow> genz_rows() {
  const char* folder = std::getenv("TWINBENCH_TEST_DATA");
  if (folder == nullptr) {
    skip("TWINBENCH_TEST_DATA is not set");
  }
  const auto numbers = [](const std::string& text) {
    std::istringstream words(text);
    return std::vector<double>(std::istream_iterator<double>(words), {});
  };
  const std::string path = std::string(folder) + "/genz.csv";
  std::ifstream file(path);
  if (!file) {
    FAIL("cannot read " << path);
  }
  std::vector<GenzRow> rows;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    std::istringstream cells(line);
    std::array<std::string, 6> cell;
    for (std::string& one : cell) {
      std::getline(cells, one, ',');
    }
    rows.push_back({cell[0],
                    {cubature_plugin::family_named(cell[1]), numbers(cell[3]), numbers(cell[4])},
                    std::stod(cell[5])});
  }
  REQUIRE(rows.size() == 22);
  return rows;
}

Box cube_of(const Member& member) {
  return Box::cube(static_cast<int>(member.a.size()));
}

Member draw_member(Family family, int dimensions, std::mt19937_64& bits) {
  const auto uniform = [&] { return static_cast<double>((bits() >> 11) + 1) * 0x1p-53; };
  Member member{family, {}, {}};
  double sum = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    sum += member.a.emplace_back(uniform());
    member.u.push_back(uniform());
  }
  for (double& a : member.a) {
    a *= cubature_plugin::usual_difficulty[static_cast<int>(family)] / sum;
  }
  return member;
}

}  // namespace

TEST_CASE("the closed forms give the published values") {
  for (const auto& [name, member, exact] : genz_rows()) {
    INFO(name);
    CHECK(std::abs(exact_integral(member, cube_of(member)).value() / exact - 1) < 1e-14);
  }
}

TEST_ON_EACH_DEVICE(genz_cases, "every published case converges to its value") {
  for (const auto& [name, member, exact] : genz_rows()) {
    for (const double rtol : {1e-3, 1e-6}) {
      INFO(name << " at " << rtol);
      check_right(integrate_member(where, member, cube_of(member), {.rtol = rtol}), exact,
                  {.rtol = rtol});
    }
  }
}

TEST_ON_EACH_DEVICE(every_family, "every method gets every family right on an uneven box") {
  std::mt19937_64 bits(1);
  const Box box{{0.1, 1.25, -0.1}, {0.9, 0, 0.7}};
  for (std::size_t family = 0; family < cubature_plugin::family_names.size(); ++family) {
    INFO(cubature_plugin::family_names[family]);
    Member member = draw_member(static_cast<Family>(family), 3, bits);
    member.u[0] = 0.6;
    member.alpha = 2.5;
    const Box own = member.family == Family::beta ? Box::cube(3) : box;
    for (const Method method : all_methods) {
      const Options options{method, 1e-4};
      check_right(integrate_member(where, member, own, options),
                  exact_integral(member, own).value(), options);
    }
  }
}

TEST_CASE("of 400 random smooth integrands at most 8 converge falsely") {
  for (const Options options :
       {Options{Method::automatic, 1e-3}, Options{Method::adaptive, 1e-3},
        Options{Method::automatic, 1e-6}, Options{Method::adaptive, 1e-6}}) {
    std::mt19937_64 bits(2);
    int false_claims = 0;
    for (int draw = 0; draw < 400; ++draw) {
      const Member member = draw_member(static_cast<Family>(draw % 4), 2 + draw / 4 % 7, bits);
      const Result result = integrate_member(Where::cpu, member, cube_of(member), options, draw);
      REQUIRE(result.converged());
      false_claims += is_within(result, *exact_integral(member, cube_of(member)), options) ? 0 : 1;
    }
    CHECK(false_claims <= 8);
  }
}

TEST_ON_EACH_DEVICE(beta_densities, "a product of Beta densities is 1 in up to 25 dimensions") {
  for (const int dimensions : {5, 10, 15, 20, 25}) {
    const std::vector<double> ones(dimensions, 1);
    for (const Method method : all_methods) {
      const Options options{.method = method, .atol = 1e-6, .max_memory = 50'000'000};
      check_right(
          integrate_member(where, {Family::beta, ones, ones}, Box::cube(dimensions), options), 1,
          options);
    }
  }
}

TEST_ON_EACH_DEVICE(rule_degree, "one region integrates monomials of degree 9 and not of 10") {
  // A budget that allows no bisection, on a box whose asymmetry brings in every lower degree.
  // With a large one, each end is also probed at two points.
  for (const auto& [dimensions, points] :
       {std::pair(2, 37), {3, 83}, {5, 283}, {17, 138'315 + 4 * 17}}) {
    std::vector<std::vector<int>> monomials{{9}, {7, 2}, {5, 4}, {5, 2, 2}, {3, 2, 2, 2}, {10}};
    if (where == Where::cuda) {
      monomials = {{5, 4}, {10}};  // each is a compilation
    }
    for (const std::vector<int>& powers : monomials) {
      if (std::ssize(powers) > dimensions) {
        continue;
      }
      std::string text = "1";
      double exact = 1;
      for (int at = 0; at < std::ssize(powers); ++at) {
        text += "*x" + std::to_string(dimensions - at) + "^" + std::to_string(powers[at]);
        exact /= powers[at] + 1;
      }
      const Result result = integrate_text(where, text, Box::cube(dimensions),
                                           {.method = Method::adaptive, .max_evaluations = points});
      INFO(text);
      CHECK(result.evaluations == points);
      CHECK((std::abs(result.integral[0] / exact - 1) < 1e-12) == (powers[0] < 10));
    }
  }
}

TEST_CASE("in one dimension the rule has Kronrod's degree of 23") {
  const Options one_region{.method = Method::adaptive, .max_evaluations = 17};
  const Box box = Box::cube(1, -1, 1);
  CHECK(std::abs(integrate_text(Where::cpu, "x1^22", box, one_region).integral[0] - 2.0 / 23) <
        1e-15);
  CHECK(std::abs(integrate_text(Where::cpu, "x1^24", box, one_region).integral[0] - 2.0 / 25) >
        1e-10);
}

TEST_ON_EACH_DEVICE(hidden_kink, "a kink or jump beside a face is found by the rule alone") {
  const Options options{Method::adaptive, 1e-7};
  for (const Family family : {Family::c0, Family::discontinuous}) {
    // Just past the first cut, and just inside the boundary, nearer than any node.
    const Member member{family, {3, 2}, {0.503, 0.99}};
    check_right(integrate_member(where, member, Box::cube(2), options),
                exact_integral(member, Box::cube(2)).value(), options);
  }
}

TEST_ON_EACH_DEVICE(cross_check, "auto is not fooled by what fools the rule") {
  // A bump or a dent between the nodes of the first region, which sees a constant.
  for (const int height : {5, -1}) {
    const std::string text =
        "1 + " + std::to_string(height) + " * (abs(x1 - 0.2) < 0.05) * (abs(x2 - 0.3) < 0.05)";
    const double exact = 1 + 0.01 * height;
    const Result fooled = integrate_text(where, text, Box::cube(2), {Method::adaptive});
    REQUIRE((fooled.converged() && !is_within(fooled, exact, {})));
    check_right(integrate_text(where, text, Box::cube(2), {}), exact, {});
  }
}

TEST_CASE("a sampler's bound is wide of its true error") {
  std::mt19937_64 bits(3);
  double squares = 0;
  constexpr int draws = 200;
  for (int draw = 0; draw < draws; ++draw) {
    const Member member = draw_member(Family::rotated_gaussian, 4, bits);
    const Options options{draw % 2 == 0 ? Method::vegas : Method::suave, 1e-12, 0, 150'000};
    const Result result = integrate_member(Where::cpu, member, Box::cube(4), options, draw);
    const double share =
        (result.integral[0] - *exact_integral(member, Box::cube(4))) / result.error[0];
    CHECK(std::abs(share) < 1);
    squares += share * share;
  }
  // The bound is 6.07 standard errors, and Student's t with 31 degrees has a deviation of 1.03.
  CHECK(6.07 * std::sqrt(squares / draws) == Approx(1.03).margin(0.25));
}

}  // namespace twinbench::tests
