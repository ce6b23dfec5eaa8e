// The bodies of the kernels that call an integrand. NVRTC compiles this file too. A `Function` has
// `components` and `unrolled_dimensions`, and is called with a point and an array for its values.
//
// `apply_rule` divides a warp into teams. A team takes one slice of one region's points: it writes
// the region's coordinates into its table, its threads evaluate the points by turns, and it sums
// each orbit of the rule by shuffles. A block only provides the tables.
//
//   shared memory  | team 0's table | team 1's table | ... |
//   a table        | axis 0 | axis 1 | ... |  16 coordinates for each axis
//
// `sample_lattice` gives a block one chunk of one shifted lattice. A thread maps and evaluates one
// point at a time, and the block adds its warps' sums in a fixed order.
//
//   shared memory  [axis][thread]
#pragma once

#include <twinbench/cubature/detail/launches.hpp>

namespace twinbench::cubature::detail {

inline constexpr unsigned whole_warp = 0xFFFFFFFF;

/// A point of a rule is never stored. A region has at most 16 distinct coordinates on each axis,
/// which fill the banks of shared memory once, and the point's code picks among them.
struct CodedPoint {
  using Real = double;

  const double* table;
  NodeCode code;
  unsigned mask;
  int dimensions;

  [[nodiscard]] TWINBENCH_CUBATURE_INLINE int size() const { return dimensions; }
  TWINBENCH_CUBATURE_INLINE double operator[](int axis) const {
    return table[16 * axis + code.node(axis, mask)];
  }
};

/// The same for 2 to 8 dimensions. With their number known, the compiler unrolls an integrand's
/// loops, and a coordinate takes three instructions in place of twelve.
template <int dimensions>
struct ShortPoint {
  using Real = double;

  const char* tables;
  unsigned own_table;  ///< in bytes: a multiple of an axis's 128
  unsigned code;

  [[nodiscard]] TWINBENCH_CUBATURE_INLINE int size() const { return dimensions; }
  TWINBENCH_CUBATURE_INLINE double operator[](int axis) const {
    const unsigned node = (axis == 0 ? code << 3 : code >> ((4 * axis - 3) & 31)) & 0x78;
    return *reinterpret_cast<const double*>(tables + (own_table | node) + 128L * axis);
  }
};

/// The first thread of each `team` gets the sum of that team's values.
__device__ __forceinline__ double team_sum(double value, int team) {
  for (int distance = team / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(whole_warp, value, distance, team);
  }
  return value;
}

/// A thread's share of one orbit of a region, or of its points on the axes.
struct Stretch {
  int region;
  int table;  ///< where the region's coordinates begin in shared memory
  int first;
  int end;
  bool on_axes;
};

/// Adds every `team`-th value to `sums`, and keeps those on the axes.
template <int components, class Evaluate>
__device__ __forceinline__ void sum_values(const RuleLaunch& launch, const Stretch& stretch,
                                           double* sums, const Evaluate& evaluate) {
#pragma unroll 1
  for (int point = stretch.first; point < stretch.end; point += launch.team) {
    double values[components];
    evaluate(point, values);
#pragma unroll
    for (int component = 0; component < components; ++component) {
      const double value = values[component];
      sums[component] += value;
      if (stretch.on_axes || !isfinite(value)) {
        if (stretch.on_axes) {
          launch.values.line(stretch.region, component, point) = value;
        }
        if (!isfinite(value) && !launch.layout.is_probe(point)) {
          atomicMin(launch.fault, fault_at(stretch.region, point));
        }
      }
    }
  }
}

/// Takes the fastest form of point that serves the domain, trying `unrolled` dimensions and fewer.
template <int unrolled, class Function>
__device__ __forceinline__ void sum_stretch(const Function& function, const RuleLaunch& launch,
                                            const Stretch& stretch, double* sums) {
  extern __shared__ double shared[];
  constexpr int components = Function::components;
  const RuleLayout& layout = launch.layout;
  const int dimensions = launch.domain.dimensions;
  if constexpr (unrolled >= 2) {
    if (dimensions == unrolled && !launch.domain.has_changes()) {
      sum_values<components>(launch, stretch, sums, [&](int point, double* values) {
        function(ShortPoint<unrolled>{reinterpret_cast<const char*>(shared), 8U * stretch.table,
                                      static_cast<unsigned>(launch.codes[point].low)},
                 values);
      });
    } else {
      sum_stretch<unrolled - 1>(function, launch, stretch, sums);
    }
  } else if (layout.listed == layout.points && !launch.domain.has_changes()) {
    sum_values<components>(launch, stretch, sums, [&](int point, double* values) {
      // Both halves alike, so that the compiler drops the choice between them.
      const Word code = launch.codes[point].low;
      function(CodedPoint{shared + stretch.table, {code, code}, layout.node_mask, dimensions},
               values);
    });
  } else {
    sum_values<components>(launch, stretch, sums, [&](int point, double* values) {
      const NodeCode code = point < layout.listed
                                ? launch.codes[point]
                                : corner_code(point - layout.starts[summed_orbits - 1]);
      CodedPoint x{shared + stretch.table, code, layout.node_mask, dimensions};
      function(x, values);
      if (launch.domain.has_changes()) {
        x.table += Count{dimensions} * (layout.node_mask + 1);
        for (int axis = 0; axis < dimensions; ++axis) {
          for (int component = 0; component < components; ++component) {
            values[component] *= x[axis];
          }
        }
      }
    });
  }
}

/// The functions of a batch's members, which each own a run of `regions_each` regions.
template <class Function>
struct Members {
  static constexpr int components = Function::components;
  static constexpr int unrolled_dimensions = 0;

  const Function* functions;
  int regions_each;
};

template <class Function>
__device__ __forceinline__ const Function* function_at(const Function& function, int /*place*/) {
  return &function;
}

template <class Function>
__device__ __forceinline__ const Function* function_at(const Members<Function>& members,
                                                       int place) {
  return members.functions + place / members.regions_each;
}

/// Shared memory holds a table of coordinates for each team, and after each, if the domain has
/// changes of variable, one of slopes.
template <class Function>
__device__ __forceinline__ void apply_rule(const Function& function, const RuleLaunch& launch) {
  extern __shared__ double shared[];
  const Domain& domain = launch.domain;
  const RuleLayout& layout = launch.layout;
  const PendingRegions batch = *launch.batch;
  const int team = launch.team;
  const int items = batch.regions * batch.slices;
  if (Count{blockIdx.x} * kernel_threads >= Count{items} * team) {  // as most do in a small pass
    return;
  }
  const int lane = static_cast<int>(threadIdx.x) & (team - 1);
  const int entries = domain.dimensions * static_cast<int>(layout.node_mask + 1);
  const int table_start =
      static_cast<int>(threadIdx.x) / team * (domain.has_changes() ? 2 * entries : entries);
  double* table = shared + table_start;
  RuleValues values = launch.values;
  values.slices = batch.slices;
  const int length = ((layout.points - 1) / (batch.slices * team) + 1) * team;
  const int teams = static_cast<int>(gridDim.x * kernel_threads) / team;

  for (int item = static_cast<int>(blockIdx.x * kernel_threads + threadIdx.x) / team;
       __any_sync(whole_warp, item < items); item += teams) {
    const int region = item / batch.slices;
    const int slice = item - region * batch.slices;
    const int place = item < items ? launch.members[region] : 0;
    if (item < items) {
      const Interval* box = launch.intervals + Count{place} * domain.dimensions;
      for (int entry = lane; entry < entries; entry += team) {
        const int axis = domain.dimensions == 1 ? 0 : entry / 16;
        const double node = layout.nodes[entry & layout.node_mask];
        const Mapped<double> mapped =
            unfold(domain, axis, box[axis].centre + box[axis].radius * node);
        table[entry] = mapped.position;
        if (domain.has_changes()) {
          table[entries + entry] = mapped.slope;
        }
      }
    }
    __syncwarp();
    const int first = slice * length;
    const int end = item < items ? min(first + length, layout.points) : 0;
#pragma unroll 1
    for (int orbit = -1; orbit < summed_orbits; ++orbit) {
      const Stretch stretch{
          region, table_start, max(first, orbit < 0 ? 0 : layout.starts[orbit]) + lane,
          orbit + 1 < summed_orbits ? min(end, layout.starts[orbit + 1]) : end, orbit < 0};
      double sums[Function::components] = {};
      sum_stretch<Function::unrolled_dimensions>(*function_at(function, place), launch, stretch,
                                                 sums);
      __syncwarp();
#pragma unroll
      for (int component = 0; component < Function::components && orbit >= 0; ++component) {
        const double sum = team_sum(sums[component], team);
        if (lane == 0 && item < items) {
          values.sum(region, slice, component, orbit) = sum;
        }
      }
    }
  }
}

/// A block for each item. Shared memory holds a point for each thread.
template <class Function>
__device__ __forceinline__ void sample_lattice(const Function& function,
                                               const LatticeLaunch& launch) {
  constexpr int components = Function::components;
  constexpr int warps = kernel_threads / 32;
  extern __shared__ double shared[];
  __shared__ Word origins[max_dimensions];
  __shared__ Word steps[max_dimensions];
  __shared__ LatticeSum warp_sums[warps][components];
  const LatticePass& pass = launch.pass;
  const int dimensions = launch.domain.dimensions;
  const int item = static_cast<int>(blockIdx.x);
  const int thread = static_cast<int>(threadIdx.x);
  if (thread < dimensions) {
    origins[thread] = pass.origin(item, thread);
    steps[thread] = pass.step(thread);
  }
  __syncthreads();

  const int region = pass.region(item);
  const AxisMap* maps = launch.maps + Count{region} * dimensions;
  const Count size = pass.chunk_size();
  LatticeSum sums[components] = {};
  for (Count point = thread; point < size; point += kernel_threads) {
    double weight = 1;
    for (int axis = 0; axis < dimensions; ++axis) {
      const Word uniform = origins[axis] + static_cast<Word>(point) * steps[axis];
      Mapped<double> mapped = map_at(maps[axis], pass.training ? uniform : tent(uniform));
      weight *= mapped.slope;
      if (launch.domain.has_changes()) {
        mapped = unfold(launch.domain, axis, mapped.position);
        weight *= mapped.slope;
      }
      shared[axis * kernel_threads + thread] = mapped.position;
    }
    double values[components];
    function(StridedPoint{shared + thread, kernel_threads, dimensions}, values);
#pragma unroll
    for (int component = 0; component < components; ++component) {
      const double value = values[component] * weight;
      if (!isfinite(value)) {
        atomicMin(launch.fault, fault_at(item, point));
      }
      sums[component].value += value;
      sums[component].magnitude += fabs(value);
      if (pass.training) {
        launch.kept[pass.kept_at(item, component, components) + point] = value;
      }
    }
  }

#pragma unroll
  for (int component = 0; component < components; ++component) {
    const LatticeSum sum{team_sum(sums[component].value, 32),
                         team_sum(sums[component].magnitude, 32)};
    if (thread % 32 == 0) {
      warp_sums[thread / 32][component] = sum;
    }
  }
  __syncthreads();
  if (thread < components) {
    LatticeSum sum{};
    for (const auto& of_warp : warp_sums) {
      sum.value += of_warp[thread].value;
      sum.magnitude += of_warp[thread].magnitude;
    }
    launch.sums[item * components + thread] = sum;
  }
}

/// A thread for each point, for an integrator that stays on the host.
template <class Function>
__device__ __forceinline__ void evaluate_points(const Function& function, const Block& block) {
  const int point = static_cast<int>(blockIdx.x * kernel_threads + threadIdx.x);
  if (point < block.count) {
    double values[Function::components];
    function(StridedPoint{block.points + point, block.point_stride, block.dimensions}, values);
#pragma unroll
    for (int component = 0; component < Function::components; ++component) {
      block.values[component * block.value_stride + point] = values[component];
    }
  }
}

template <class Function>
__device__ __forceinline__ void apply_rule_to_members(const MemberRuleLaunch& launch) {
  apply_rule(Members<Function>{static_cast<const Function*>(launch.functions), launch.regions_each},
             launch.rule);
}

/// A block for each member, whose threads take the pairs of points by turns.
template <class Function>
__device__ __forceinline__ void look_for_rises(const RiseLaunch& launch) {
  const Function& function = static_cast<const Function*>(launch.functions)[blockIdx.x];
  bool rises = false;
  for (int pair = static_cast<int>(threadIdx.x); pair < launch.pairs; pair += kernel_threads) {
    double values[2][Function::components];
#pragma unroll 1
    for (int outer = 0; outer < 2; ++outer) {
      function(StridedPoint{launch.points + 2 * Count{pair} + outer, 2 * Count{launch.pairs},
                            launch.dimensions},
               values[outer]);
    }
    for (int component = 0; component < Function::components; ++component) {
      rises = rises || is_rise(values[0][component], values[1][component]);
    }
  }
  if (__syncthreads_or(rises) != 0 && threadIdx.x == 0) {
    launch.counts[blockIdx.x] = hard_member;
  }
}

}  // namespace twinbench::cubature::detail
