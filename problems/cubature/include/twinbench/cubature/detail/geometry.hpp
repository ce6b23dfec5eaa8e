// Where the points of a rule or a lattice lie. NVRTC compiles this file too, so it keeps to
// built-in types.
#pragma once

#include <twinbench/cubature/detail/change.hpp>

namespace twinbench::cubature {

inline constexpr int max_dimensions = 30;
inline constexpr int max_components = 16;

namespace detail {

using Count = long long;
using Word = unsigned long long;

TWINBENCH_CUBATURE_INLINE bool is_finite(double value) {
  return value - value == 0;  // NOLINT(misc-redundant-expression): false for NaN and infinity
}

/// The box in working coordinates, in rising order. They are the integrand's own but on the axes
/// that are `changed`.
struct Domain {
  int dimensions;
  unsigned changed;       ///< a bit for each axis
  const Change* changes;  ///< for every axis, in the memory of the device that integrates
  double lower[max_dimensions];
  double upper[max_dimensions];

  [[nodiscard]] TWINBENCH_CUBATURE_INLINE bool has_changes() const { return changed != 0; }
};

/// From a working coordinate to the integrand's.
template <class Real>
TWINBENCH_CUBATURE_INLINE Mapped<Real> unfold(const Domain& domain, int axis, Real u) {
  return (domain.changed >> axis & 1) != 0 ? unfold(domain.changes[axis], u)
                                           : Mapped<Real>{u, Real{} + 1};
}

/// The extent of a region along one axis.
struct Interval {
  double centre;
  double radius;
};

/// A point of a rule, as four bits for each axis that say which node it has there. The one axis of
/// the Gauss-Kronrod rule takes five.
struct alignas(16) NodeCode {
  Word low;
  Word high;

  [[nodiscard]] TWINBENCH_CUBATURE_INLINE unsigned node(int axis, unsigned mask) const {
    return static_cast<unsigned>((axis < 16 ? low : high) >> (4 * axis & 63)) & mask;
  }
};

/// The corner that is on the upper side of the axes whose bits are set in `signs`.
TWINBENCH_CUBATURE_INLINE NodeCode corner_code(unsigned signs) {
  Word halves[] = {signs & 0xFFFF, signs >> 16};
  for (Word& bits : halves) {
    bits = (bits | bits << 24) & 0x000000FF000000FF;
    bits = (bits | bits << 12) & 0x000F000F000F000F;
    bits = (bits | bits << 6) & 0x0303030303030303;
    bits = bits | bits << 3 | 0xEEEEEEEEEEEEEEEE;  // the corners' nodes are 14 and 15
  }
  return {halves[0], halves[1]};
}

/// The orbits whose points lie off the axes, of which only the sums are kept.
inline constexpr int summed_orbits = 4;

/// A rule's points, in order: the centre; `line` points on each axis, the last two of which probe
/// the faces; then the summed orbits, with the corners last.
struct RuleLayout {
  int line;
  unsigned node_mask;
  int starts[summed_orbits];
  int points;
  int listed;  ///< how many have their code in a table; the rest are corners
  double nodes[32];

  /// A probe may fall on the boundary, so its value need not be finite.
  [[nodiscard]] TWINBENCH_CUBATURE_INLINE bool is_probe(int point) const {
    return point > 0 && point < starts[0] && (point - 1) % line >= line - 2;
  }
};

/// What a rule found in a batch of regions, each of whose points were cut into `slices`.
struct RuleValues {
  double* lines;  ///< the values at the centre and on the axes
  double* sums;
  Count region_stride;
  Count point_stride;
  int components;
  int slices;

  [[nodiscard]] TWINBENCH_CUBATURE_INLINE double& line(Count region, int component,
                                                       int point) const {
    return lines[region * region_stride + (point * components + component) * point_stride];
  }
  [[nodiscard]] TWINBENCH_CUBATURE_INLINE double& sum(Count region, int slice, int component,
                                                      int orbit) const {
    return sums[((region * slices + slice) * components + component) * summed_orbits + orbit];
  }
};

inline constexpr int bin_bits = 7;
inline constexpr int bins = 1 << bin_bits;
inline constexpr Word bits_of_one = 0x3FF0000000000000;

/// Lepage's importance map for one axis, as a quadratic B-spline. His piecewise linear map makes
/// the integrand jump at every bin, which costs a lattice its fast convergence.
struct AxisMap {
  double controls[bins + 2];
  double lower;  ///< the least and greatest positions, which lie just inside the region
  double upper;
};

/// The spline within a bin, from its three control points. The slope is for a map from (0, 1).
template <class Real>
TWINBENCH_CUBATURE_INLINE Mapped<Real> spline(Real before, Real own, Real after, Real fraction) {
  const Real first = own - before;
  const Real change = (after - own - first) * fraction;
  return {(own - 0.5 * first) + fraction * (first + 0.5 * change), (first + change) * bins};
}

/// The map at `uniform` / 2^64.
TWINBENCH_CUBATURE_INLINE Mapped<double> map_at(const AxisMap& map, Word uniform) {
  const double* near = map.controls + (uniform >> (64 - bin_bits));
  const Word bits = uniform << bin_bits >> 12 | bits_of_one;
  double above_one = 0;
#ifdef __CUDA_ARCH__
  above_one = __longlong_as_double(static_cast<Count>(bits));
#else
  __builtin_memcpy(&above_one, &bits, sizeof bits);
#endif
  Mapped<double> mapped = spline(near[0], near[1], near[2], above_one - 1);
  mapped.position = mapped.position < map.lower ? map.lower : mapped.position;
  mapped.position = mapped.position > map.upper ? map.upper : mapped.position;
  return mapped;
}

/// The tent transform, which gives a lattice second-order convergence without periodicity.
template <class Words>
TWINBENCH_CUBATURE_INLINE Words tent(Words uniform) {
  return (uniform << 1) ^ (Words{} - (uniform >> 63));
}

/// One visit to every region with randomly shifted copies of a lattice of 2^level points. Each copy
/// is cut into `chunks`, and the chunks of all are numbered together as items.
struct LatticePass {
  Word vector[max_dimensions];
  Word key;
  int regions;
  int replicates;
  int chunks;
  int level;
  bool extending;  ///< only the points that the level below lacks
  bool training;   ///< no tent transform, and each value is kept

  [[nodiscard]] TWINBENCH_CUBATURE_INLINE int items() const {
    return regions * replicates * chunks;
  }
  [[nodiscard]] TWINBENCH_CUBATURE_INLINE int region(int item) const {
    return item / chunks / replicates;
  }
  [[nodiscard]] TWINBENCH_CUBATURE_INLINE Count chunk_size() const {
    return (Count{1} << (extending ? level - 1 : level)) / chunks;
  }
  /// Where training keeps the first value of an item.
  [[nodiscard]] TWINBENCH_CUBATURE_INLINE Count kept_at(int item, int component,
                                                        int components) const {
    return ((Count{region(item)} * components + component) << level) + item % chunks * chunk_size();
  }
  /// From one point to the next.
  [[nodiscard]] TWINBENCH_CUBATURE_INLINE Word step(int axis) const {
    return vector[axis] << (extending ? 65 - level : 64 - level);
  }
  /// The first point of an item. The shifts are SplitMix64's outputs.
  [[nodiscard]] TWINBENCH_CUBATURE_INLINE Word origin(int item, int axis) const {
    Word shift = key + (static_cast<Word>(item / chunks) * 32 + axis) * 0x9E3779B97F4A7C15;
    shift = (shift ^ shift >> 30) * 0xBF58476D1CE4E5B9;
    shift = (shift ^ shift >> 27) * 0x94D049BB133111EB;
    shift = (shift ^ shift >> 31) + (extending ? vector[axis] << (64 - level) : 0);
    return shift + static_cast<Word>(item % chunks * chunk_size()) * step(axis);
  }
};

/// The sums of the weighted values of an item, and of their absolute values.
struct LatticeSum {
  double value;
  double magnitude;
};

/// Names the first point at which the integrand was not finite, so that the least is the same
/// whichever thread finds it. `owner` is a place in a batch of regions, or a lattice's item.
inline constexpr Word no_fault = ~Word{0};
inline constexpr int fault_bits = 36;

TWINBENCH_CUBATURE_INLINE Word fault_at(Count owner, Count point) {
  return static_cast<Word>(owner) << fault_bits | static_cast<Word>(point);
}

TWINBENCH_CUBATURE_INLINE int fault_owner(Word fault) {
  return static_cast<int>(fault >> fault_bits);
}

TWINBENCH_CUBATURE_INLINE Count fault_point(Word fault) {
  return static_cast<Count>(fault & ((Word{1} << fault_bits) - 1));
}

/// Points by axis, and room for their values by component.
struct Block {
  const double* points;
  double* values;
  Count point_stride;
  Count value_stride;
  int dimensions;
  int count;  ///< a multiple of `block_multiple`
};

inline constexpr int block_multiple = 8;

/// The argument of an integrand, where its coordinates are `stride` apart in memory.
struct StridedPoint {
  using Real = double;

  const double* first;
  Count stride;
  int dimensions;

  [[nodiscard]] TWINBENCH_CUBATURE_INLINE int size() const { return dimensions; }
  TWINBENCH_CUBATURE_INLINE double operator[](int axis) const { return first[axis * stride]; }
};

}  // namespace detail
}  // namespace twinbench::cubature
