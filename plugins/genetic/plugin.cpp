// The problem `genetic`: the standard objectives, and their textbook forms as its oracle.
#include <twinbench/genetic/plugin.hpp>

#include <cmath>
#include <numbers>

#include "functions.hpp"

namespace twinbench::genetic::detail {
namespace {

struct Cost {
  double value = 0;
  double scale = 0;  ///< of its terms and their slopes, in proportion to which it may be rounded
};

Cost textbook_cost(Function function, std::span<const double> x) {
  constexpr double two_pi = 2 * std::numbers::pi;
  const auto size = static_cast<double>(x.size());
  double squares = 0;
  double sum = 0;
  double scale = 0;
  double product = 1;
  for (std::size_t i = 0; i < x.size(); ++i) {
    squares += x[i] * x[i];
    if (function == Function::offset_sphere) {
      sum += (x[i] - 0.5) * (x[i] - 0.5);
    } else if (function == Function::griewank) {
      product *= std::cos(x[i] / std::sqrt(static_cast<double>(i + 1)));
      scale += std::abs(x[i]) / size;
    } else if (function != Function::rosenbrock) {
      sum += std::cos(two_pi * x[i]);
      scale += 1 + std::abs(x[i]);
    } else if (i > 0) {
      const double valley = x[i] - x[i - 1] * x[i - 1];
      sum += 100 * valley * valley + (1 - x[i - 1]) * (1 - x[i - 1]);
      scale += 100 * std::abs(valley) * x[i - 1] * x[i - 1];
    }
  }
  switch (function) {
    case Function::rastrigin:
      return {10 * size + squares - 10 * sum, 10 * scale};
    case Function::rosenbrock:
      return {sum, scale};
    case Function::ackley:
      return {20 + std::numbers::e - 20 * std::exp(-0.2 * std::sqrt(squares / size)) -
                  std::exp(sum / size),
              20 + 3 * scale / size};
    case Function::griewank:
      return {1 + squares / 4000 - product, 1 + scale};
    default:
      return {std::sqrt(sum), 0};
  }
}

Oracle textbook_oracle(const sdk::Arguments& point) {
  const double epsilon = point.text("precision") == "float" ? 0x1p-23 : 0x1p-52;
  // Below this, a cost may have overflowed.
  const double tiny = point.text("precision") == "float" ? 0x1p-120 : 0x1p-1000;
  return [epsilon, tiny,
          function = function_of(point)](std::span<const double> genome) -> Expected {
    const Cost cost = textbook_cost(function, genome);
    const double fitness = 1 / (1 + cost.value);
    // A sum of n terms may be off by n roundings, and so may this one.
    const double roundings = static_cast<double>(genome.size()) + 16;
    return {fitness, std::fmax(roundings * epsilon * (1 + cost.scale * fitness) * fitness, tiny)};
  };
}

template <class Real>
StandardObjective<Real> make_objective(const sdk::Arguments& point) {
  return {function_of(point)};
}

Definition standard_definition() {
  Definition definition{
      .name = "genetic",
      .summary = "A genetic algorithm or differential evolution, over real genes within bounds",
      .parameters = {sdk::choice("objective", function_names[0],
                                 {function_names.begin(), function_names.end()},
                                 "a cost whose least is 0; the fitness is 1 / (1 + cost)")},
      .least_fitness = 0,
      .oracle = textbook_oracle};
  add_objective<StandardObjective<float>>(definition, make_objective<float>);
  add_objective<StandardObjective<double>>(definition, make_objective<double>);
  return definition;
}

}  // namespace
}  // namespace twinbench::genetic::detail

TWINBENCH_PLUGIN(plugin, "genetic", TWINBENCH_VERSION) {
  twinbench::genetic::detail::declare(plugin, twinbench::genetic::detail::standard_definition());
}
