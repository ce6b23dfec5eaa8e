// Bounds, limits and integrands that other libraries have been reported to get wrong.
#include <numbers>

#include "integrators.hpp"

namespace twinbench::tests {

TEST_ON_EACH_DEVICE(not_finite, "a value that is not finite stops the run and is located") {
  for (const Method method : all_methods) {
    for (const char* text : {"sqrt(x2 - 3.5) * x1", "exp(1000 * (x2 < 3.5)) + x1"}) {
      const Result result = integrate_text(where, text, {{-HUGE_VAL, 3}, {0, 7}}, {method});
      REQUIRE(result.status == Status::non_finite);
      CHECK(result.evaluations < 100'000);
      REQUIRE(result.where.size() == 2);
      CHECK((result.where[0] < 0 && result.where[1] > 3 && result.where[1] < 3.5));
      CHECK_THAT(describe(result), mentions("not finite at (-"));
    }
  }
}

TEST_ON_EACH_DEVICE(zero_integral, "an integral of 0 with only rtol ends soon and says why") {
  for (const Method method : {Method::automatic, Method::adaptive}) {
    const char* text = "sin(2 * pi * x1) * x2";
    const Result result = integrate_text(where, text, Box::cube(2), {method});
    CHECK(result.status == Status::rounding);
    CHECK(result.evaluations < 10'000'000);
    CHECK_THAT(describe(result), mentions("atol"));
    const Options with_atol{.method = method, .atol = 1e-10};
    check_right(integrate_text(where, text, Box::cube(2), with_atol), 0, with_atol);
  }
}

TEST_ON_EACH_DEVICE(bounds, "bounds may be reversed or infinite in one dimension or more") {
  const double half = std::sqrt(std::numbers::pi) / 2;
  const std::vector<std::pair<Box, double>> cases{
      {{{1}, {0}}, -half * std::erf(1)},
      {{{HUGE_VAL}, {-HUGE_VAL}}, -2 * half},
      {{{HUGE_VAL}, {1}}, -half * std::erfc(1)},
      {{{-1}, {-HUGE_VAL}}, -half * std::erfc(1)},
      {{{1, HUGE_VAL, -HUGE_VAL}, {0, -HUGE_VAL, 1}},
       2 * std::pow(half, 3) * std::erf(1) * (1 + std::erf(1))},
      {{{0, 2}, {1, 2}}, 0},
      {{{HUGE_VAL}, {HUGE_VAL}}, 0}};
  for (const auto& [box, exact] : cases) {
    const Member member{Family::gaussian, std::vector<double>(box.dimensions(), 1),
                        std::vector<double>(box.dimensions(), 0)};
    for (const Method method : all_methods) {
      const Options options{method, 1e-5};
      check_right(integrate_member(where, member, box, options), exact, options);
    }
  }
}

TEST_ON_EACH_DEVICE(singular_end, "an integrable singularity on the boundary converges") {
  const Options options{Method::adaptive, 1e-5};
  check_right(integrate_text(where, "log(x1) / sqrt(1 - x2)", Box::cube(2), options), -2, options);
}

TEST_ON_EACH_DEVICE(divergent_end, "a divergent integral does not converge") {
  CHECK_FALSE(integrate_text(where, "1 / x1", Box::cube(1), {Method::adaptive, 1e-5}).converged());
}

TEST_ON_EACH_DEVICE(wide_budget, "a budget past 32 bits does not overflow") {
  for (const Method method : all_methods) {
    for (const std::int64_t budget : {std::int64_t{3'000'000'000}, INT64_MAX}) {
      const Options options{method, 1e-5, 0, budget, 1 << 24};
      const Member member{Family::gaussian, {4, 5}, {0.3, 0.6}};
      check_right(integrate_member(where, member, Box::cube(2), options),
                  exact_integral(member, Box::cube(2)).value(), options);
    }
  }
}

#ifdef TWINBENCH_WITH_CUDA
namespace {

/// The steepness keeps the run from converging before its budget is spent.
void check_long_run(Method method, int dimensions, double steepness) {
  require_gpu();
  const Member member{Family::c0, std::vector<double>(dimensions, steepness),
                      std::vector<double>(dimensions, 0.3)};
  const Box box = Box::cube(dimensions);
  const Result result =
      integrate_member(Where::cuda, member, box, {method, 1e-13, 0, 9'000'000'000});
  // Past 2^33 in all, the last launch of `vegas` alone has 2^32 points.
  CHECK(result.evaluations > std::int64_t{1} << 33);
  CHECK(std::abs(result.integral[0] - *exact_integral(member, box)) < result.error[0]);
}

}  // namespace

TEST_CASE("on the GPU adaptive can make more than 2^32 evaluations", "[gpu][long]") {
  check_long_run(Method::adaptive, 8, 2);
}

// Two dimensions, since racecheck records two accesses for each coordinate of each point.
TEST_CASE("on the GPU vegas can make more than 2^32 evaluations", "[gpu][long]") {
  check_long_run(Method::vegas, 2, 20);
}
#endif

TEST_ON_EACH_DEVICE(narrow_peak, "a narrow peak in a wide box is not taken for 0") {
  for (const Method method : all_methods) {
    for (const double atol : {0.0, 1e-6}) {
      const Options options{.method = method, .atol = atol};
      check_right(integrate_text(where, "sum(x^2) * exp(-sum(x^2)) / pi^1.5",
                                 Box::cube(3, -100, 100), options),
                  1.5, options);
    }
  }
}

TEST_ON_EACH_DEVICE(only_zeros, "seeing only zeros is not convergence") {
  const Member hidden{Family::gaussian, {1e9, 1e9}, {0.123, 0.456}};
  for (const Method method : all_methods) {
    for (const std::int64_t budget : {100'000, 1'000'000'000}) {
      const Result result =
          integrate_member(where, hidden, Box::cube(2), {method, 1e-3, 1e-6, budget});
      CHECK(result.status == Status::only_zeros);
      CHECK(result.error[0] == HUGE_VAL);
      CHECK(result.evaluations < 30'000'000);
    }
  }
}

TEST_ON_EACH_DEVICE(limits, "the budget and the memory cap are kept and reported") {
  const Member kinked{Family::c0, std::vector<double>(4, 4), std::vector<double>(4, 0.3)};
  const double exact = exact_integral(kinked, Box::cube(4)).value();
  for (const Method method : all_methods) {
    for (const std::int64_t budget : {1, 1000, 777'777}) {
      const Result result =
          integrate_member(where, kinked, Box::cube(4), {method, 1e-12, 0, budget});
      CHECK(result.status == Status::budget_spent);
      CHECK(result.evaluations <= budget);
      CHECK((budget < 100'000 || result.evaluations > budget / 4));
      CHECK(std::abs(result.integral[0] - exact) <= result.error[0]);
    }
  }
  const Result full = integrate_member(where, kinked, Box::cube(4),
                                       {Method::adaptive, 1e-12, 0, INT64_MAX, 1 << 20});
  CHECK(full.status == Status::memory_full);
  CHECK(std::abs(full.integral[0] - exact) <= full.error[0]);
  // Each region takes two applications of the rule, and at least its 64 bytes of bounds.
  CHECK(full.evaluations < (std::int64_t{1} << 20) / 64 * 2 * 161);
}

TEST_CASE("bad options and bounds are refused with the cause") {
  const auto run = [](const Box& box, const Options& options) {
    return cubature::integrate(NamedIntegrand{}, box, options);
  };
  const Box square = Box::cube(2);
  CHECK_THROWS_WITH(run({}, {}), mentions("1 to 30 dimensions, not 0"));
  CHECK_THROWS_WITH(Box::cube(31), mentions("not 31"));
  CHECK_THROWS_WITH(run({{0, 0}, {1}}, {}), mentions("2 lower bounds and 1 upper"));
  CHECK_THROWS_WITH(run({{0, NAN}, {1, HUGE_VAL}}, {}), mentions("axis 2 is NaN"));
  CHECK_THROWS_WITH(run({{-1e308}, {1e308}}, {}), mentions("not a finite number"));
  CHECK_THROWS_WITH(run(square, {.rtol = 0}), mentions("both 0"));
  CHECK_THROWS_WITH(run(square, {.rtol = NAN}), mentions("rtol"));
  CHECK_THROWS_WITH(run(square, {.atol = -1}), mentions("atol"));
  CHECK_THROWS_WITH(run(square, {.max_evaluations = 0}), mentions("max_evaluations"));
  CHECK_THROWS_WITH(run(square, {.max_memory = 1000}), mentions("max_memory"));
  CHECK_THROWS_WITH(cubature::Integrator<NamedIntegrand>(3).integrate({}, square),
                    mentions("made for 3"));
  CHECK_THROWS_WITH(cubature::parse_method("cuhre"), mentions("choose auto"));
}

}  // namespace twinbench::tests
