// The order of individuals, and the summaries of a generation.
#pragma once

#include <twinbench/common/detail/counting.hpp>
#include <twinbench/common/real_lanes.hpp>

#include <cstdint>
#include <limits>

namespace twinbench::genetic::detail {

using twinbench::detail::divide_up;
using twinbench::detail::round_up;

/// A fitness as an integer in the same order, with NaN below every number.
template <class Real>
using Key = BitsOf<Real>;

template <class Real>
inline constexpr auto nan_key = std::numeric_limits<Key<ScalarOf<Real>>>::min();

/// No fitness has it.
template <class Real>
inline constexpr auto unreachable_key = std::numeric_limits<Key<ScalarOf<Real>>>::max();

template <class Real>
TWINBENCH_INLINE Key<Real> reflect_negatives(Key<Real> bits) {
  return bits ^ ((bits >> (8 * sizeof(ScalarOf<Real>) - 1)) & unreachable_key<Real>);
}

template <class Real>
TWINBENCH_INLINE Key<Real> key_of(Real fitness) {
  // Adding 0 makes -0 the equal of 0.
  const Key<Real> key = reflect_negatives<Real>(cast_bits<Key<Real>>(fitness + Real{}));
  // NOLINTNEXTLINE(misc-redundant-expression): false for NaN
  return select(fitness == fitness, key, Key<Real>{} + nan_key<Real>);
}

template <class Real>
TWINBENCH_INLINE Real fitness_of(Key<Real> key) {
  return cast_bits<Real>(reflect_negatives<Real>(key));
}

template <class Real>
struct Rank {
  Key<Real> key;
  std::uint32_t place;
};

/// Of equals, the earlier place comes first.
template <class Real>
TWINBENCH_INLINE bool outranks(Rank<Real> left, Rank<Real> right) {
  return left.key > right.key || (left.key == right.key && left.place < right.place);
}

/// Fitnesses are summed in one shape on every device. Those of a group are dealt out to a tile of
/// running sums, which are added by halving: first each to the one 16 places on. The groups' sums
/// are then added in the same way.
inline constexpr std::uint32_t tile_size = 32;
inline constexpr std::uint32_t group_size = 256;

template <class Real>
struct Summary {
  double sum = 0;  ///< of the fitnesses that are not NaN
  Rank<Real> best{nan_key<Real>, ~0U};
  std::uint32_t count = 0;  ///< of those

  TWINBENCH_INLINE void add(const Summary& other) {
    sum += other.sum;
    count += other.count;
    if (outranks(other.best, best)) {
      best = other.best;
    }
  }
};

template <class Real>
TWINBENCH_INLINE Summary<Real> summary_of(Key<Real> key, std::uint32_t place) {
  const bool counted = key != nan_key<Real>;
  return {fitness_of<Real>(counted ? key : 0), {key, place}, counted ? 1U : 0U};
}

/// Of a tile of terms, which it overwrites.
TWINBENCH_INLINE double sum_by_halving(double* terms) {
  TWINBENCH_UNROLL
  for (std::uint32_t half = tile_size / 2; half > 0; half /= 2) {
    for (std::uint32_t term = 0; term < half; ++term) {
      terms[term] += terms[term + half];
    }
  }
  return terms[0];
}

}  // namespace twinbench::genetic::detail
