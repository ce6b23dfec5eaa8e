// The arguments of the kernels that call an integrand. NVRTC compiles this file too.
#pragma once

#include <twinbench/cubature/detail/geometry.hpp>

namespace twinbench::cubature::detail {

inline constexpr int kernel_threads = 128;

/// The regions that await the rule. The device writes it, so the host need not know their number.
struct PendingRegions {
  int regions;
  int slices;
};

struct RuleLaunch {
  Domain domain;
  RuleLayout layout;
  RuleValues values;  ///< its `slices` is that of `batch`
  const NodeCode* codes;
  const PendingRegions* batch;
  const int* members;  ///< the place in `intervals` of each region of the batch
  const Interval* intervals;
  Word* fault;
  int team;  ///< threads that share a slice: a power of two, up to a warp
};

struct LatticeLaunch {
  Domain domain;
  LatticePass pass;
  const AxisMap* maps;  ///< by region and axis
  LatticeSum* sums;     ///< by item and component
  double* kept;         ///< in training: by region, component and point
  Word* fault;
};

struct MemberRuleLaunch {
  RuleLaunch rule;
  const void* functions;
  int regions_each;
};

/// A member's count of regions, once it has been left to the whole integrator.
inline constexpr int hard_member = -1;

/// Pairs of points far out on an infinite axis, the inner one first. A steep rise from one to the
/// other leads up to a mode.
struct RiseLaunch {
  const void* functions;
  const double* points;  ///< by axis
  int* counts;           ///< of each member's regions
  int pairs;
  int dimensions;
};

TWINBENCH_CUBATURE_INLINE bool is_rise(double inner, double outer) {
  constexpr double steep = 30;
  return (outer < 0 ? -outer : outer) > steep * (inner < 0 ? -inner : inner);
}

}  // namespace twinbench::cubature::detail
