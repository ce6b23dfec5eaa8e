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
// With the functions of these headers, in place of the system's, every device gives the same bits.
// Compile an objective's kernels with twinbench_add_model.
#pragma once

#include <twinbench/common/math.hpp>
#include <twinbench/common/trigonometry.hpp>

#include <span>
#include <type_traits>

namespace twinbench::genetic::detail {

template <class Objective, class Lanes>
concept WrittenOver = std::is_invocable_r_v<Lanes, const Objective&, std::span<const Lanes>>;

template <class Objective>
constexpr void require_objective() {
  static_assert(std::is_trivially_copyable_v<Objective>,
                "an objective must be a plain struct, since it is copied as bytes");
  static_assert(WrittenOver<Objective, typename Objective::Real>,
                "an objective needs a const operator() from a std::span<const Real> to a Real");
}

}  // namespace twinbench::genetic::detail
