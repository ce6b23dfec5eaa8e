// Far modes, singular ends, heavy tails and bad points, at the default settings.
#include <fmt/format.h>

#include <numbers>
#include <random>

#include "integrators.hpp"

namespace twinbench::tests {
namespace {

using std::numbers::pi;
const double root_two_pi = std::sqrt(2 * pi);

struct Known {
  const char* text;
  Box box;
  double exact;
};

Box space(int dimensions) {
  return Box::cube(dimensions, -HUGE_VAL, HUGE_VAL);
}

void check_all(Where where, const std::vector<Known>& cases, double fine_rtol) {
  for (const auto& [text, box, exact] : cases) {
    for (const double rtol : {1e-3, fine_rtol}) {
      INFO(text << " at " << rtol);
      check_right(integrate_text(where, text, box, {.rtol = rtol}), exact, {.rtol = rtol});
    }
  }
}

}  // namespace

TEST_ON_EACH_DEVICE(far_modes, "a second mode is found far from the first") {
  const char* twins = "exp(-sum(x^2)/2) + exp(-sum((x-10)^2)/2)";
  check_all(where,
            {{"exp(-x1^2/2) + exp(-(x1-120)^2/2)", space(1), 2 * root_two_pi},
             {"exp(-x1^2/2) + exp(-(x1-120)^2/2)", Box::cube(1, -1e100, 1e100), 2 * root_two_pi},
             {twins, space(3), 2 * std::pow(root_two_pi, 3)},
             {twins, Box::cube(3, -1e6, 1e6), 2 * std::pow(root_two_pi, 3)},
             {"exp(-sum((x-.5)^2)/2e-6) + exp(-sum((x-.123)^2)/2e-6)", Box::cube(2), 4e-6 * pi},
             {"prod(1/(1+x^2)) + prod(1/(1+(x-50)^2))", space(2), 2 * pi * pi},
             {"x1 * (exp(-(x1-60)^2/2) + exp(-(x1+59)^2/2))", space(1), root_two_pi}},
            1e-6);
}

TEST_CASE("a mode that only a few points of the scan have met is found") {
  for (int place = 400; place < 10'000; place += 400) {
    const std::string text = fmt::format("exp(-x1^2/2) + exp(-(x1-{})^2/2)", place);
    INFO(text);
    const Result result = integrate_text(Where::cpu, text, Box::cube(1, -1e4, 1e4), {});
    CHECK(result.integral[0] == Approx(2 * root_two_pi).epsilon(1e-3));
  }
}

TEST_ON_EACH_DEVICE(nested_modes, "a narrow peak does not hide the wide one that it stands on") {
  check_all(where,
            {{"exp(-sum(x^2)/2) + exp(-sum(x^2)/2e6)/1e9", space(3), 2 * std::pow(root_two_pi, 3)},
             {"exp(-sqrt(sum(x^2))) / sum(x^2)", space(3), 4 * pi},
             {"exp(-x1^2/2 - 50*(x2-x1)^2)", space(2), 0.2 * pi}},
            1e-5);
}

TEST_CASE("random mixtures of normals in up to five dimensions are right") {
  std::mt19937_64 bits(5);
  std::uniform_real_distribution<double> place(0, 8);
  for (int draw = 0; draw < 20; ++draw) {
    const int dimensions = 2 + draw % 4;
    std::string text = "exp(-sum(x^2)/2)";
    for (int mode = 0; mode < 2; ++mode) {
      text += "+exp(-(0";
      for (int axis = 1; axis <= dimensions; ++axis) {
        text += fmt::format("+(x{}-{})^2", axis, mode == 0 ? 8 : place(bits));
      }
      text += ")/2)";
    }
    INFO(text);
    check_right(integrate_text(Where::cpu, text, space(dimensions), {}),
                3 * std::pow(root_two_pi, dimensions), {});
  }
}

TEST_ON_EACH_DEVICE(power_laws, "singular ends and slow tails are extrapolated, at either end") {
  const Box half{{0}, {HUGE_VAL}};
  check_all(where,
            {{"x1^-0.9", Box::cube(1), 10},
             {"(1-x1)^-0.9", Box::cube(1), 10},
             {"x1^-0.99 * exp(-x1)", half, std::tgamma(0.01)},
             {"x1^-1.1", {{1}, {HUGE_VAL}}, 10},
             {"(-x1)^-0.9 / (1-x1)", {{0}, {-HUGE_VAL}}, -pi / std::sin(0.1 * pi)},
             {"prod((x*(1-x))^-0.7)", Box::cube(2), std::pow(std::beta(0.3, 0.3), 2)},
             {"(x1 + 1e-20)^-0.9", Box::cube(1), 9.9}},
            1e-8);
}

TEST_ON_EACH_DEVICE(no_law, "an end that follows no power law, or diverges, claims nothing") {
  for (const char* text : {"1 / (1-x1)", "(1-x1)^-0.9 * log(1-x1)", "(1 - x1 + 1e-14)^-0.9"}) {
    INFO(text);
    CHECK(integrate_text(where, text, Box::cube(1), {}).status == Status::rounding);
  }
  CHECK_FALSE(integrate_text(where, "1 / x1", {{1}, {HUGE_VAL}}, {.rtol = 0.05}).converged());
}

TEST_ON_EACH_DEVICE(bad_points,
                    "a bad point without volume, or in a dead tail, is stepped around") {
  check_all(where,
            {{"sin(x1) / x1", Box::cube(1, -1, 1), 1.892166140734366},
             {"1 / sqrt(x1^2 + x2^2)", Box::cube(2, -1, 1), 8 * std::asinh(1)},
             {"log(abs(x1 - x2))", Box::cube(2), -1.5},
             {"prod(abs(x)^-0.9)", Box::cube(2, -1, 1), 400},
             {"exp(-x1) / (1 + exp(-x1))^2", space(1), 1},
             {"cosh(x1 * x2) * exp(-sum(x^2))", space(2), pi / std::sqrt(0.75)}},
            1e-4);
}

TEST_ON_EACH_DEVICE(bad_volume, "values that are bad where mass remains still end the run") {
  for (const char* text : {"sqrt(3 - x1) * exp(-x1^2)", "sqrt(abs(x1 - 1) - 0.01) * exp(-x1^2)"}) {
    const Result result = integrate_text(where, text, space(1), {});
    INFO(text);
    REQUIRE(result.status == Status::non_finite);
    CHECK(result.where[0] > 0.99);
  }
}

TEST_CASE("auto adds little to the rule's work where nothing is in doubt") {
  for (const int dimensions : {1, 3, 8}) {
    const Member smooth{Family::gaussian, std::vector<double>(dimensions, 1.9),
                        std::vector<double>(dimensions, 0.5)};
    const auto evaluations = [&](Method method) {
      return integrate_member(Where::cpu, smooth, Box::cube(dimensions), {method, 1e-6})
          .evaluations;
    };
    CHECK(evaluations(Method::automatic) <
          1.05 * evaluations(Method::adaptive) + (dimensions == 1 ? 600 : 9000));
  }
}

}  // namespace twinbench::tests
