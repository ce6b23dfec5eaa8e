// The arithmetic of one region, for host and device: its estimate, and where to cut it.
#pragma once

#include <twinbench/common/lanes.hpp>

#include <cmath>

#include "goal.hpp"
#include "rule.hpp"

namespace twinbench::cubature::detail {

/// Where the regions are kept. Each array is by region, and then by axis or component.
struct Regions {
  Interval* intervals;
  Estimate* estimates;
  signed char* cuts;  ///< the axis to bisect
};

/// A region narrower than this, for its distance from 0, could have nodes that round to its faces.
inline constexpr double finest_radius = 0x1p-44;
inline constexpr double smallest_radius = 0x1p-1000;

/// A region's extent along one axis, and the values there. A GPU waits once for them all.
struct AxisValues {
  Interval interval;
  double pairs[max_generators][2];  ///< below and above the centre
  double probes[2];
};

TWINBENCH_INLINE AxisValues load_axis(const RuleWeights& weights, const Interval* box,
                                      const RuleValues& found, Count member, int component,
                                      int axis) {
  const int first = 1 + axis * (2 * weights.generators + 2);
  AxisValues values;
  values.interval = box[axis];
  for (int side = 0; side < 2; ++side) {
    for (int pair = 0; pair < max_generators; ++pair) {
      values.pairs[pair][side] =
          found.line(member, component, first + 2 * minimum(pair, weights.generators) + side);
    }
    values.probes[side] = found.line(member, component, first + 2 * weights.generators + side);
  }
  return values;
}

/// What the points on one axis say.
struct AxisView {
  double parts[axis_degrees];  ///< the sizes of the even terms
  double unseen;               ///< what a jump between the outer nodes and the faces would add
  double magnitude;
};

/// Also adds the axis's values to the sums of their orbits.
TWINBENCH_INLINE AxisView view_axis(const RuleWeights& weights, const AxisValues& values,
                                    const bool (&on_boundary)[2], double* sums) {
  AxisView view{};
  double even = weights.even_at_probe[0] * sums[0];
  double odd = 0;
  for (int degree = 0; degree < axis_degrees; ++degree) {
    view.parts[degree] = weights.even_parts[degree][0] * sums[0];
  }
  TWINBENCH_UNROLL
  for (int at = 1; at <= max_generators; ++at) {
    if (at <= weights.generators) {
      const auto [below, above] = values.pairs[at - 1];
      const double pair = below + above;
      sums[at] += pair;
      even += weights.even_at_probe[at] * pair;
      odd += weights.odd_at_probe[at] * (above - below);
      view.magnitude += ::fabs(below) + ::fabs(above);
      for (int degree = 0; degree < axis_degrees; ++degree) {
        view.parts[degree] += weights.even_parts[degree][at] * pair;
      }
    }
  }
  // A kink or a jump beyond the outermost node leaves the rule and its null rules content. It shows
  // only as a probe that the other nodes do not predict.
  for (int side = 0; side < 2; ++side) {
    double surprise = ::fabs(values.probes[side] - (side == 0 ? even - odd : even + odd));
    // On the boundary it may be near an integrable singularity, and huge to no purpose.
    if (!is_finite(surprise) || (on_boundary[side] && view.magnitude > 0)) {
      surprise = surprise < view.magnitude ? surprise : view.magnitude;
    }
    view.unseen += surprise * weights.blind_share;
  }
  return view;
}

/// The sizes of the integrand's terms, by falling degree.
struct Spectrum {
  double all[null_groups];
  double mixed[null_groups];  ///< of each group's last null rule, which sees the most axes at once
};

TWINBENCH_INLINE Spectrum apply_nulls(const RuleWeights& weights, const double* sums,
                                      double scale) {
  Spectrum spectrum{};
  const double shrink = scale > 1e-300 ? 1 / scale : 0;  // so that the squares stay in range
  TWINBENCH_UNROLL
  for (int null = 0; null < max_orbits - 1; ++null) {
    double term = 0;
    for (int orbit = 0; orbit < max_orbits; ++orbit) {
      term += weights.nulls[null][orbit] * sums[orbit];
    }
    for (int group = 0; group < null_groups; ++group) {
      if (group == weights.group_of_null[null]) {
        spectrum.all[group] += term * shrink * (term * shrink);
        spectrum.mixed[group] = ::fabs(term);
      }
    }
  }
  for (double& size : spectrum.all) {
    size = ::sqrt(size) * scale;
  }
  return spectrum;
}

/// After Berntsen and Espelid, "Error estimation in automatic quadrature routines" (1991). Where
/// the terms fall steadily, the first that the rule misses is predicted from the last that it has.
TWINBENCH_INLINE double rule_error(const RuleWeights& weights, const Spectrum& spectrum) {
  constexpr double safety = 2;
  constexpr double unresolved = 3;
  const auto [highest, middle, lowest] = spectrum.all;
  if (!(highest < middle && middle < lowest)) {
    return unresolved * larger(highest, middle);
  }
  const double ratio = larger(highest / middle, middle / lowest);
  const double predicted =
      safety * ratio * ratio * middle +
      weights.mixing * ratio * larger(spectrum.mixed[0], ratio * spectrum.mixed[1]);
  return predicted < unresolved * middle ? predicted : unresolved * middle;
}

/// A region's estimate for one component, and the axis whose bisection should help it most. An axis
/// of -1 says that it is too narrow to cut.
struct Finding {
  Estimate estimate;
  int axis;
};

TWINBENCH_INLINE Finding examine(const RuleWeights& weights, const Domain& domain,
                                 const Interval* box, const RuleValues& found, Count member,
                                 int component) {
  double sums[max_orbits] = {found.line(member, component, 0)};
  double volume = 1;
  double magnitude = ::fabs(sums[0]);
  double unseen = 0;
  // Three candidates, each an axis and its score.
  struct Best {
    double score = -1;
    int axis = 0;

    TWINBENCH_INLINE void offer(double own_score, int own_axis) {
      axis = own_score > score ? own_axis : axis;
      score = larger(own_score, score);
    }
  };
  Best curved;
  Best blind;
  Best widest;
  const auto load = [&](int axis) {
    return load_axis(weights, box, found, member, component, axis);
  };
#ifdef __CUDA_ARCH__
  AxisValues next = load(0);
#endif
  for (int axis = 0; axis < domain.dimensions; ++axis) {
#ifdef __CUDA_ARCH__  // a thread runs in order, so it starts the next axis's loads itself
    const AxisValues values = next;
    if (axis + 1 < domain.dimensions) {
      next = load(axis + 1);
    }
#else
    const AxisValues values = load(axis);
#endif
    const auto [centre, radius] = values.interval;
    const bool on_boundary[] = {
        centre - 2 * radius<domain.lower[axis], centre + 2 * radius> domain.upper[axis]};
    const AxisView view = view_axis(weights, values, on_boundary, sums);
    volume *= 2 * radius;
    magnitude += view.magnitude;
    unseen += view.unseen;
    curved.offer(::fabs(view.parts[0]) + ::fabs(view.parts[1]) + ::fabs(view.parts[2]), axis);
    blind.offer(view.unseen, axis);
    widest.offer(radius / (domain.upper[axis] - domain.lower[axis]), axis);
  }
  magnitude /= 1 + 2 * weights.generators * domain.dimensions;
  if (domain.dimensions > 1) {
    for (int slice = 0; slice < found.slices; ++slice) {
      for (int orbit = 0; orbit < summed_orbits; ++orbit) {
        sums[max_orbits - summed_orbits + orbit] += found.sum(member, slice, component, orbit);
      }
    }
  }

  double mean = 0;
  double scale = magnitude;
  for (int orbit = 0; orbit < max_orbits; ++orbit) {
    mean += weights.mean[orbit] * sums[orbit];
    scale += ::fabs(weights.mean[orbit] * sums[orbit]);
  }
  const double seen = rule_error(weights, apply_nulls(weights, sums, scale));
  // In many dimensions the sums are long, and each value has been rounded many times.
  const double noise = rounding_share * scale * (domain.dimensions > 12 ? 16 : 1);

  int axis = curved.score > larger(noise, 1e-3 * seen) ? curved.axis : widest.axis;
  axis = blind.score > larger(noise, seen) ? blind.axis : axis;
  const Estimate estimate{mean * volume, larger(seen + unseen, noise) * volume,
                          larger(magnitude, ::fabs(mean)) * volume, noise * volume};
  const double least = larger(finest_radius * ::fabs(box[axis].centre), smallest_radius);
  return {estimate, box[axis].radius < least ? -1 : axis};
}

/// Estimates the region at `place` from what the rule found for `member` of a batch.
TWINBENCH_INLINE void estimate_region(const RuleWeights& weights, const Domain& domain,
                                      const RuleValues& found, Count member, const Regions& regions,
                                      Count place) {
  double worst = -1;
  for (int component = 0; component < found.components; ++component) {
    const Finding finding = examine(weights, domain, regions.intervals + place * domain.dimensions,
                                    found, member, component);
    regions.estimates[place * found.components + component] = finding.estimate;
    const double share = finding.estimate.error / larger(finding.estimate.magnitude, 1e-300);
    if (component == 0 || share > worst) {
      worst = share;
      regions.cuts[place] = static_cast<signed char>(finding.axis);
    }
  }
}

/// Adds to the errors of two halves how far their sum is from the value that the whole had.
TWINBENCH_INLINE void compare_with_parent(const RuleWeights& weights, const Regions& regions,
                                          int components, const int (&places)[2],
                                          const double* parent) {
  for (int component = 0; component < components; ++component) {
    Estimate& left = regions.estimates[Count{places[0]} * components + component];
    Estimate& right = regions.estimates[Count{places[1]} * components + component];
    const double change =
        weights.parent_share / 4 * ::fabs(left.value + right.value - parent[component]);
    const double both = left.error + right.error;
    const double share = both > 0 ? left.error / both : 0.5;
    left.error += change * (1 + 2 * share);
    right.error += change * (3 - 2 * share);
  }
}

/// The whole domain has no parent to be compared with, so it must pass by a margin.
TWINBENCH_INLINE void doubt_first_region(const Regions& regions, int components) {
  for (int component = 0; component < components; ++component) {
    Estimate& estimate = regions.estimates[component];
    estimate.error += 30 * (estimate.error - estimate.noise);
  }
}

TWINBENCH_INLINE void cover_domain(const Domain& domain, const Regions& regions) {
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double radius = 0.5 * domain.upper[axis] - 0.5 * domain.lower[axis];
    regions.intervals[axis] = {domain.lower[axis] + radius, radius};
  }
}

/// Leaves the lower half at `place`, puts the upper one at `spare`, and saves the whole's values.
TWINBENCH_INLINE void bisect(const Regions& regions, int dimensions, int components, Count place,
                             Count spare, double* parent) {
  Interval* lower = regions.intervals + place * dimensions;
  Interval* upper = regions.intervals + spare * dimensions;
  const int cut = regions.cuts[place];  // NOLINT(bugprone-signed-char-misuse): it is a number
  const Interval whole = lower[cut];
#ifdef __CUDA_ARCH__
  constexpr int at_once = 4;  // axes, whose loads are in flight together
#else
  constexpr int at_once = 1;
#endif
  for (int first = 0; first < dimensions; first += at_once) {
    Interval copies[at_once];
    for (int index = 0; index < at_once; ++index) {
      copies[index] = lower[minimum(first + index, dimensions - 1)];
    }
    for (int index = 0; index < at_once; ++index) {
      upper[minimum(first + index, dimensions - 1)] = copies[index];
    }
  }
  const double radius = whole.radius / 2;
  upper[cut] = {whole.centre + radius, radius};
  lower[cut] = {whole.centre - radius, radius};
  for (int component = 0; component < components; ++component) {
    parent[component] = regions.estimates[place * components + component].value;
  }
}

/// What a region adds to the totals. No more work can lessen the error of one too narrow to cut.
TWINBENCH_INLINE Estimate contribution(const Regions& regions, int components, Count place,
                                       int component) {
  Estimate estimate = regions.estimates[place * components + component];
  estimate.noise = regions.cuts[place] < 0 ? estimate.error : estimate.noise;
  return estimate;
}

}  // namespace twinbench::cubature::detail
