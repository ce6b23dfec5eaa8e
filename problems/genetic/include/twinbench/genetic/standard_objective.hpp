// The usual test functions. The library holds their kernels, in both precisions.
#pragma once

#include <twinbench/genetic/objective.hpp>

#include <cstdint>
#include <numbers>
#include <span>

namespace twinbench::genetic {

/// Each is a cost whose least value is 0: at 0.5 in every gene for `offset_sphere`, at 1 for
/// `rosenbrock`, and otherwise at 0.
enum class Function : std::uint8_t { offset_sphere, rastrigin, rosenbrock, ackley, griewank };

namespace detail {

/// sin(pi x)^2, which is (1 - cos(2 pi x)) / 2 without the cancellation near whole numbers.
template <class Lanes>
TWINBENCH_INLINE Lanes squared_sine_of_half_turns(Lanes x) {
  const Lanes fraction = magnitude(x) - round_down(magnitude(x));
  const Lanes angle = minimum(fraction, 1 - fraction) * std::numbers::pi_v<ScalarOf<Lanes>>;
  const Lanes sine = math::detail::sine_near_zero(angle);
  return sine * sine;
}

template <class Lanes>
TWINBENCH_INLINE Lanes offset_sphere(const Lanes* genes, int count) {
  Lanes sum{};
  TWINBENCH_DETAIL_GPU_UNROLL(4)
  for (int gene = 0; gene < count; ++gene) {
    const Lanes offset = genes[gene] - ScalarOf<Lanes>{0.5F};
    sum = multiply_add(offset, offset, sum);
  }
  return square_root(sum);
}

template <class Lanes>
TWINBENCH_INLINE Lanes rastrigin(const Lanes* genes, int count) {
  Lanes sum{};
  TWINBENCH_DETAIL_GPU_UNROLL(4)
  for (int gene = 0; gene < count; ++gene) {
    const Lanes x = genes[gene];
    sum += multiply_add(squared_sine_of_half_turns(x), splat<Lanes>(20), x * x);
  }
  return sum;
}

template <class Lanes>
TWINBENCH_INLINE Lanes rosenbrock(const Lanes* genes, int count) {
  Lanes sum{};
  TWINBENCH_DETAIL_GPU_UNROLL(4)
  for (int gene = 1; gene < count; ++gene) {
    const Lanes x = genes[gene - 1];
    const Lanes valley = multiply_add(-x, x, genes[gene]);
    sum += multiply_add(valley * valley, splat<Lanes>(100), (1 - x) * (1 - x));
  }
  return sum;
}

template <class Lanes>
TWINBENCH_INLINE Lanes ackley(const Lanes* genes, int count) {
  using Real = ScalarOf<Lanes>;
  Lanes squares{};
  Lanes ripples{};
  TWINBENCH_DETAIL_GPU_UNROLL(4)
  for (int gene = 0; gene < count; ++gene) {
    squares = multiply_add(genes[gene], genes[gene], squares);
    ripples += squared_sine_of_half_turns(genes[gene]);
  }
  const auto size = static_cast<Real>(count);
  return -20 * math::detail::unchecked_expm1(
                   maximum(square_root(squares / size) / -5, splat<Lanes>(-2e4F))) -
         std::numbers::e_v<Real> * math::detail::unchecked_expm1(-2 * ripples / size);
}

template <class Lanes>
TWINBENCH_INLINE Lanes griewank(const Lanes* genes, int count) {
  using Real = ScalarOf<Lanes>;
  Lanes squares{};
  Lanes product = splat<Lanes>(1);
  TWINBENCH_DETAIL_GPU_UNROLL(1)
  for (int gene = 0; gene < count; ++gene) {
    squares = multiply_add(genes[gene], genes[gene], squares);
    const Lanes angle = genes[gene] * (1 / square_root(static_cast<Real>(gene + 1)));
    product *= math::cos(angle);
  }
  return squares / 4000 + (1 - product);
}

}  // namespace detail

/// The fitness 1 / (1 + cost), which is 1 at the optimum.
template <class Precision>
struct StandardObjective {
  using Real = Precision;
  Function function = Function::offset_sphere;

  template <class Lanes>
  [[nodiscard]] TWINBENCH_INLINE Lanes cost(std::span<const Lanes> genes) const {
    const auto count = static_cast<int>(genes.size());
    switch (function) {
      case Function::rastrigin:
        return detail::rastrigin(genes.data(), count);
      case Function::rosenbrock:
        return detail::rosenbrock(genes.data(), count);
      case Function::ackley:
        return detail::ackley(genes.data(), count);
      case Function::griewank:
        return detail::griewank(genes.data(), count);
      default:
        return detail::offset_sphere(genes.data(), count);
    }
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes operator()(std::span<const Lanes> genes) const {
    return 1 / (1 + cost(genes));
  }
};

namespace detail {
template <class Real>
inline constexpr CostForm cost_form<StandardObjective<Real>> = CostForm::reciprocal;
}  // namespace detail

}  // namespace twinbench::genetic
