// The language of expressions.
#include <twinbench/cubature/detail/solver.hpp>
#include <twinbench/sdk/errors.hpp>

#include <cmath>
#include <filesystem>
#include <random>

#include "any_text.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/common/cuda.hpp>

#include "cubature/expression/device_program.hpp"
#include "support/gpu.hpp"
#endif

namespace twinbench::tests {
namespace {

using cubature::detail::Block;
using expression::Program;

constexpr std::array<double, 3> some_x{0.5, 2, -3};

Program program_for(const std::string& text) {
  return compile(expression::parse(text), std::array{1.0, 2.0, 3.0}, std::array{0.25, 0.5, 1.0});
}

/// `points` has all of x1, then all of x2 and of x3.
std::vector<double> values_of(cubature::detail::BlockFunction function, const Program& program,
                              const std::vector<double>& points) {
  std::vector<double> values(points.size() / 3);
  const auto count = std::ssize(values);
  function(&program, {points.data(), values.data(), count, count, 3, static_cast<int>(count)});
  return values;
}

/// From every interpreter that this CPU can run.
std::vector<std::vector<double>> all_values_of(const Program& program,
                                               const std::vector<double>& points) {
  std::vector<std::vector<double>> all{values_of(expression::interpret_plainly, program, points)};
  for (const InstructionSet set : instruction_sets) {
    if (is_supported(set)) {
      dispatch(set, [&](auto chosen) {
        all.push_back(values_of(expression::interpret<chosen()>, program, points));
      });
    }
  }
  return all;
}

std::vector<double> at_some_x() {
  std::vector<double> points;
  for (const double coordinate : some_x) {
    points.insert(points.end(), 8, coordinate);
  }
  return points;
}

bool alike(double left, double right, double share = 1e-13) {
  return left == right || (std::isnan(left) && std::isnan(right)) ||
         (std::isfinite(right) && std::abs(left - right) <= share * std::abs(right) + 1e-300);
}

/// Every combination of awkward numbers.
std::vector<double> awkward_points() {
  const std::array<double, 16> numbers{0,   -0.0, 1,    -1,     0.3,   -2.5,     3,         705,
                                       800, -800, 1e15, 1e-310, 1e308, HUGE_VAL, -HUGE_VAL, NAN};
  std::vector<double> points;
  for (const int shift : {0, 4, 2}) {
    for (int point = 0; point < 256; ++point) {
      points.push_back(numbers[(point >> shift) % 16]);
    }
  }
  return points;
}

/// Its text, applied to the coordinates.
std::string call_of(const expression::Definition& definition) {
  const std::string name(definition.name);
  if (name.front() < 'a') {
    return definition.arity == 1 ? "-x1" : "x1 " + name + " x2";
  }
  return name + std::array{"(x1)", "(x1, x2)", "(x1, x2, x3)"}[definition.arity - 1];
}

/// A text with no more brackets than it needs, and its value, worked out alongside.
struct Sample {
  std::string text;
  double value;
  int precedence;
};

Sample random_sample(std::mt19937_64& bits, int depth) {
  const auto operand = [&](int precedence) {
    Sample inner = random_sample(bits, depth - 1);
    inner.text = inner.precedence < precedence ? "(" + inner.text + ")" : inner.text;
    return inner;
  };
  const auto kind = depth == 0 ? bits() % 2 : 2 + bits() % 8;
  const auto pick = static_cast<int>(bits() % 3);
  if (kind < 2) {
    return kind == 0 ? Sample{{'x', static_cast<char>('1' + pick)}, some_x[pick], 5}
                     : Sample{std::to_string(pick) + ".5", pick + 0.5, 5};
  }
  constexpr std::array precedences{1, 1, 2, 2, 0, 3, 4, 5};
  const int own = precedences[kind - 2];
  const Sample left = operand(own + (own == 0 || own == 4 ? 1 : 0));
  const Sample right = operand(own + 1);
  const std::array<Sample, 8> forms{
      {{left.text + "+" + right.text, left.value + right.value, own},
       {left.text + " - " + right.text, left.value - right.value, own},
       {left.text + "*" + right.text, left.value * right.value, own},
       {left.text + "/" + right.text, left.value / right.value, own},
       {left.text + ">=" + right.text, left.value >= right.value ? 1.0 : 0, own},
       {"-" + left.text, -left.value, own},
       {left.text + "^2", left.value * left.value, own},
       {"abs(" + left.text + ")", std::abs(left.value), own}}};
  return forms[kind - 2];
}

}  // namespace

TEST_CASE("expressions mean what they do on paper") {
  const std::vector<std::pair<std::string, double>> cases{
      {"-x2^2", -4},
      {"x2^3^2", 512},
      {"x2**-2 + x2^-0.5 * sqrt(2)", 1.25},
      {"x2^x3 + x3^0", 1.125},
      {"1 - x2 - x3 + 12 / x2 / 3", 4},
      {" \t1.5e1\n+ .5", 15.5},
      {"x3", -3},
      {"(x1 < x2) + 2 * (x1 > x2) + 4 * (x2 <= 2) + 8 * (x2 == 2) + 16 * (x2 != 2)", 13},
      {"if(x3 > 0, sqrt(x3), 7)", 7},
      {"gamma(x1)^2 - pi + log(e) + erf(x1) + erfc(x1)", 2},
      {"sum(i * x) + d + a3 + u1", 1.75},
      {"prod(1 / (x - u))", -1 / 1.5},
      {"sum((x - sum(x) / d)^2)", 13.25 - 0.25 / 3},
      {"sum(a * x1 * x)", -2.25}};
  for (const auto& [text, value] : cases) {
    for (const std::vector<double>& values : all_values_of(program_for(text), at_some_x())) {
      INFO(text << " gave " << values[7]);
      CHECK(alike(values[7], value));
    }
  }
}

TEST_CASE("vectorised functions agree with the library's on awkward numbers") {
  const std::vector<double> points = awkward_points();
  for (const expression::Definition& definition : expression::definitions()) {
    const auto all = all_values_of(program_for(call_of(definition)), points);
    for (const std::vector<double>& values : all) {
      for (std::size_t point = 0; point < values.size(); ++point) {
        if (!alike(values[point], all[0][point], 1e-12)) {
          FAIL(call_of(definition) << " at " << points[point] << ", " << points[256 + point]
                                   << " gave " << values[point] << ", not " << all[0][point]);
        }
      }
    }
    CHECK(all.size() > 1);
  }
}

TEST_CASE("random expressions have the values that they were built with") {
  std::mt19937_64 bits(5);
  for (int trial = 0; trial < 1000; ++trial) {
    const Sample sample = random_sample(bits, 1 + trial % 5);
    for (const auto& values : all_values_of(program_for(sample.text), at_some_x())) {
      INFO(sample.text);
      REQUIRE(alike(values[0], sample.value));
    }
  }
}

TEST_CASE("damaged expressions are accepted or refused at a column") {
  std::mt19937_64 bits(6);
  const std::array<std::string, 12> scraps{"(",     ")",   ",",  "sum(", "x", "\"",
                                           "1e999", "x99", "/*", "\xff", "^", std::string(1, '\0')};
  std::array<int, 3> counts{};
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = random_sample(bits, 2).text;
    const std::size_t at = bits() % text.size();
    const std::size_t length = bits() % 3;
    text.replace(at, length, trial % 3 == 0 ? "" : scraps[bits() % scraps.size()]);
    ++counts[static_cast<int>(handle(text))];
  }
  CHECK(counts[static_cast<int>(Handling::accepted)] > 500);
  CHECK(counts[static_cast<int>(Handling::refused)] > 500);
  CHECK(counts[static_cast<int>(Handling::mishandled)] == 0);
}

TEST_CASE("a mistake is shown with its column") {
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"", 1, "but found the end"},
      {"x1 + * 2", 6, "but found '*'"},
      {"2 x1", 3, "an operator such as *"},
      {"exp(x1", 7, "')'"},
      {"1 + ln(x1)", 5, "no function 'ln'"},
      {"x1 * y", 6, "no name 'y'"},
      {"2 * x", 5, "sum() or prod()"},
      {"x0", 1, "from 1 to 30"},
      {"x1 + x4", 6, "no axis 4 in 3 dimensions"},
      {"min(x1)", 7, "too few arguments"},
      {"sin(x1, 2)", 7, "too many arguments"},
      {"0 < x1 < 1", 8, "do not chain"},
      {"1e999", 1, "range"},
      {"x1; system(1)", 3, "';'"},
      {std::string(65, '(') + "1" + std::string(65, ')'), 66, "nested more than 64"},
      {std::string(4096, ' ') + "1", 4097, "longer than 4096"}};
  for (const auto& [text, column, cause] : cases) {
    CHECK_THROWS_WITH(program_for(text),
                      mentions("column " + std::to_string(column) + " ") && mentions(cause));
  }
  CHECK(handle(std::string(64, '(') + "1" + std::string(64, ')')) == Handling::accepted);
  std::string long_sum = "sum(x";
  for (int term = 0; term < 400; ++term) {
    long_sum += "*x+1";
  }
  const std::vector<double> thirty(30);
  CHECK_THROWS_WITH(compile(expression::parse(long_sum + ")"), thirty, thirty),
                    mentions("8192 steps"));
}

#ifdef TWINBENCH_WITH_CUDA
TEST_CASE("every function compiles for the GPU and the result is cached") {
  const Workspace space;
  setenv("XDG_CACHE_HOME", space.path("cache").c_str(), 1);
  std::string text = "0";
  for (const expression::Definition& definition : expression::definitions()) {
    text += "+(" + call_of(definition) + ")";
  }
  const expression::DeviceCode first = compile_for_device(program_for(text), 80);
  CHECK((!first.was_cached && first.image.starts_with("\177ELF")));
  const expression::DeviceCode again = compile_for_device(program_for(" " + text), 80);
  CHECK((again.was_cached && again.image == first.image));

  CHECK_FALSE(compile_for_device(program_for("x1"), 80).was_cached);
  for (const auto& entry : std::filesystem::directory_iterator(space.path("cache/twinbench"))) {
    std::filesystem::resize_file(entry, entry.file_size() - 1);
  }
  CHECK_FALSE(compile_for_device(program_for("x1"), 80).was_cached);
  unsetenv("XDG_CACHE_HOME");
}

TEST_CASE("a GPU that NVRTC does not know gets PTX, or is declined") {
  const Workspace space;
  setenv("XDG_CACHE_HOME", space.path("cache").c_str(), 1);
  CHECK_THAT(compile_for_device(program_for("x1"), 990).image, mentions(".target sm_"));
  CHECK_THROWS_AS(compile_for_device(program_for("x1"), 20), sdk::Declined);
  unsetenv("XDG_CACHE_HOME");
}

TEST_CASE("the GPU's functions agree with the library's on awkward numbers", "[gpu]") {
  require_gpu();
  // One kernel for all, in which x4 chooses the function.
  std::string text = "0";
  std::vector<double> points;
  const std::vector<double> awkward = awkward_points();
  const auto all = expression::definitions();
  for (std::size_t index = 0; index < all.size(); ++index) {
    text.insert(0, "if(x4==" + std::to_string(index) + "," + call_of(all[index]) + ",").append(")");
  }
  const std::vector<double> four(4);
  const Program program = compile(expression::parse(text), four, four);
  const expression::DeviceProgram kernels(program);
  for (std::size_t index = 0; index < all.size(); ++index) {
    points = awkward;
    points.insert(points.end(), 256, static_cast<double>(index));
    const DeviceArray<double> there{std::span<const double>(points)};
    const DeviceArray<double> results(256);
    const Block block{there.data(), results.data(), 256, 256, 4, 256};
    expression::DeviceProgram::launch(&kernels,
                                      {cubature::detail::Kernel::block, 2, 0, nullptr, &block});
    const std::vector<double> values = results.to_host();
    const auto expected =
        values_of(expression::interpret_plainly, program_for(call_of(all[index])), awkward);
    for (std::size_t point = 0; point < values.size(); ++point) {
      INFO(call_of(all[index]) << " at " << awkward[point] << ", " << awkward[256 + point]);
      CHECK(alike(values[point], expected[point], 1e-12));
    }
  }
}
#endif

}  // namespace twinbench::tests
