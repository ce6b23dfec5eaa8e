// What an objective is: a trivially copyable struct that gives a genome's fitness, to be maximised.
//
//     struct Parabola {
//       using Real = float;  // or double
//       Real centre;
//
//       template <class Lanes>
//       TWINBENCH_INLINE Lanes operator()(std::span<const Lanes> genes) const;
//     };
//
// `Lanes` is `Real`, or a vector of it that holds one gene of several genomes. An operator that
// takes `std::span<const Real>` is not vectorised, but may branch freely, and still runs on threads
// and on the GPU. It must not throw, and a genome must always get the same fitness. A NaN ranks
// below every number. What it points to must be on the device that runs it.
//
// To minimise, name the function `cost` in place of `operator()`. The fitness is then its negative.
//
// With the functions of these headers, in place of the system's, every device gives the same bits.
// Compile an objective's kernels with twinbench_add_model.
#pragma once

#include <twinbench/common/math.hpp>
#include <twinbench/common/trigonometry.hpp>

#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>

namespace twinbench::genetic {

/// A table of numbers by column, such as the readings that an objective fits. It owns none.
template <class Real>
struct Data {
  const Real* values = nullptr;
  int rows = 0;

  TWINBENCH_INLINE Real operator()(int row, int column) const {
    return values[column * rows + row];
  }
};

namespace detail {

template <class Objective>
concept HasFitness =
    std::is_invocable_v<const Objective&, std::span<const typename Objective::Real>>;

template <class Objective, class Lanes>
concept CostsOver = requires(const Objective& objective, std::span<const Lanes> genes) {
  { objective.cost(genes) } -> std::convertible_to<Lanes>;
};

template <class Objective, class Lanes>
concept WrittenOver = std::is_invocable_r_v<Lanes, const Objective&, std::span<const Lanes>> ||
                      (!HasFitness<Objective> && CostsOver<Objective, Lanes>);

template <class Objective, class Lanes>
TWINBENCH_INLINE Lanes fitness_at(const Objective& objective, std::span<const Lanes> genes) {
  if constexpr (HasFitness<Objective>) {
    return objective(genes);
  } else {
    return -objective.cost(genes);
  }
}

/// How a fitness follows from a cost.
enum class CostForm : std::uint8_t { none, negated, reciprocal };

template <class Objective>
inline constexpr CostForm cost_form = HasFitness<Objective> ? CostForm::none : CostForm::negated;

template <class Objective>
constexpr void require_objective() {
  static_assert(std::is_trivially_copyable_v<Objective>,
                "an objective must be a plain struct, since it is copied as bytes");
  static_assert(
      WrittenOver<Objective, typename Objective::Real>,
      "an objective needs a const operator() or cost() from a std::span<const Real> to a Real");
}

}  // namespace detail
}  // namespace twinbench::genetic
