#include <twinbench/common/detail/counting.hpp>
#include <twinbench/common/real_lanes.hpp>
#include <twinbench/common/simd.hpp>

#include "block_kernels.hpp"

namespace twinbench::cubature::detail {
namespace {

using simd::Doubles;
using simd::load;
using simd::store;
using twinbench::detail::lane_numbers;
using Wholes = BitsOf<Doubles>;
using Words = Word __attribute__((vector_size(sizeof(Doubles))));

constexpr int lanes = sizeof(Doubles) / sizeof(double);

struct Controls {
  Doubles before;
  Doubles own;
  Doubles after;
};

/// Within every four lanes, alternates runs of `run` lanes from each vector, beginning with run
/// `half`.
template <std::size_t run, std::size_t half, std::size_t... lane>
TWINBENCH_INLINE Doubles interleave(Doubles left, Doubles right,
                                    std::index_sequence<lane...> /*lanes*/) {
  return __builtin_shufflevector(
      left, right,
      (lane / (2 * run) * 2 * run + half * run + lane % run + lane / run % 2 * lanes)...);
}

/// The control points of each lane's bin. Loading them as rows and transposing is several times as
/// fast as gathering. A row's fourth number is not used, and may be the map's next member.
TWINBENCH_INLINE Controls controls_at(const AxisMap& map, const Word* lane_bins) {
  const auto* table = reinterpret_cast<const double*>(&map);
#ifdef __AVX2__
  using Row = double __attribute__((vector_size(32)));
  Doubles rows[4];
  for (int row = 0; row < 4; ++row) {
#ifdef __AVX512F__
    // NOLINTNEXTLINE(portability-simd-intrinsics): vector types have no spelling for this
    rows[row] = _mm512_mask_broadcast_f64x4(
        _mm512_maskz_broadcast_f64x4(0xFF, load<Row>(table + lane_bins[row])), 0xF0,
        load<Row>(table + lane_bins[row + 4]));
#else
    rows[row] = load<Row>(table + lane_bins[row]);
#endif
  }
  constexpr std::make_index_sequence<lanes> all;
  const Doubles first_evens = interleave<1, 0>(rows[0], rows[1], all);
  const Doubles last_evens = interleave<1, 0>(rows[2], rows[3], all);
  return {interleave<2, 0>(first_evens, last_evens, all),
          interleave<2, 0>(interleave<1, 1>(rows[0], rows[1], all),
                           interleave<1, 1>(rows[2], rows[3], all), all),
          interleave<2, 1>(first_evens, last_evens, all)};
#else
  const double* first = table + lane_bins[0];
  const double* second = table + lane_bins[1];
  return {Doubles{first[0], second[0]}, Doubles{first[1], second[1]}, Doubles{first[2], second[2]}};
#endif
}

/// Eight running sums whatever the width of a vector, so that every instruction set rounds alike.
struct Sum {
  Doubles parts[block_multiple / lanes];

  [[nodiscard]] TWINBENCH_INLINE double total() const {
    double all[block_multiple];
    __builtin_memcpy(all, parts, sizeof all);
    return ((all[0] + all[4]) + (all[2] + all[6])) + ((all[1] + all[5]) + (all[3] + all[7]));
  }
};

/// Points `first` onwards of an item, which are at `offset` in the block.
struct Piece {
  Count item;
  Count first;
  int count;
  int offset;
  bool last;
};

/// Packs the points of items into blocks: small items share one, and a large one takes many. `work`
/// gives each item's length, fills pieces with points and then uses their values.
template <class Work>
TWINBENCH_INLINE void run_blocks(Work& work, const Task& task, int components,
                                 const BlockSpace& space, Count item, Count end, bool weighted) {
  const Domain& domain = task.domain;
  const Count stride = space.stride;
  Count point = 0;
  const auto next_piece = [&](Count& own_item, Count& own_point, int offset) {
    const Count left = work.length(own_item) - own_point;
    const int count = static_cast<int>(minimum<Count>(left, space.capacity - offset));
    const Piece piece{own_item, own_point, count, offset, count == left};
    own_item += piece.last ? 1 : 0;
    own_point = piece.last ? 0 : own_point + count;
    return piece;
  };
  while (item < end) {
    Count used_item = item;
    Count used_point = point;
    int count = 0;
    while (item < end && count < space.capacity) {
      const Piece piece = next_piece(item, point, count);
      work.fill(piece);
      count += piece.count;
    }
    for (int axis = 0; domain.has_changes() && axis < domain.dimensions; ++axis) {
      double* row = space.points + axis * stride;
      for (int at = 0; at < count; at += lanes) {
        const Mapped<Doubles> mapped = unfold(domain, axis, load<Doubles>(row + at));
        store(row + at, mapped.position);
        store(space.weights + at, weighted || axis > 0
                                      ? load<Doubles>(space.weights + at) * mapped.slope
                                      : mapped.slope);
      }
    }
    space.function(task.integrand,
                   {space.points, space.values, stride, stride, domain.dimensions, count});
    for (int component = 0; (weighted || domain.has_changes()) && component < components;
         ++component) {
      double* row = space.values + component * stride;
      for (int at = 0; at < count; at += lanes) {
        store(row + at, load<Doubles>(row + at) * load<Doubles>(space.weights + at));
      }
    }
    for (int offset = 0; offset < count;) {
      const Piece piece = next_piece(used_item, used_point, offset);
      work.use(piece);
      offset += piece.count;
    }
  }
}

struct RuleWork {
  const RuleJob job;
  const NodeTable table;
  const BlockSpace space;
  Sum sums[max_components][summed_orbits];

  struct Place {
    Count member;
    int slice;
  };

  [[nodiscard]] TWINBENCH_INLINE Place place_of(Count item) const {
    const int slices = job.found.slices;
    return slices == 1 ? Place{item, 0} : Place{item / slices, static_cast<int>(item % slices)};
  }

  [[nodiscard]] TWINBENCH_INLINE Count length(Count item) const {
    const int left = job.rule->layout.points - place_of(item).slice * job.slice_length;
    return minimum((left + block_multiple - 1) & -block_multiple, job.slice_length);
  }

  TWINBENCH_INLINE void fill(const Piece& piece) const {
    const RuleLayout& layout = job.rule->layout;
    const int dimensions = job.task->domain.dimensions;
    const auto [member, slice] = place_of(piece.item);
    const Interval* box = job.intervals + Count{job.members[member]} * dimensions;
    const int first = slice * job.slice_length + static_cast<int>(piece.first);
    const int count = piece.count;
    const int listed = minimum(maximum(table.count - first, 0), count);
    for (int axis = 0; axis < dimensions; ++axis) {
      const auto [centre, radius] = box[axis];
      double* row = space.points + Count{axis} * space.stride + piece.offset;
      const double* nodes = table.nodes + Count{axis} * table.count;
#pragma GCC unroll 4
      for (int at = 0; at < listed; at += lanes) {
        store(row + at, centre + radius * load<Doubles>(nodes + first + at));
      }
      const auto below = splat<Doubles>(centre + radius * layout.nodes[lower_corner_node]);
      const auto above = splat<Doubles>(centre + radius * layout.nodes[lower_corner_node + 1]);
      Wholes corner = lane_numbers<Wholes>() + (first + listed - layout.starts[summed_orbits - 1]);
      for (int at = listed; at < count; at += lanes, corner += lanes) {
        store(row + at, (corner & (1 << axis)) != 0 ? above : below);
      }
    }
  }

  /// Adds `values[from]` up to `values[to]`, each to the lane that its place gives it.
  TWINBENCH_INLINE static void add_range(Sum& sum, const double* values, int from, int to) {
    Sum own = sum;
    for (int at = from & -block_multiple; at < to; at += block_multiple) {
      const bool whole = at >= from && at + block_multiple <= to;
      for (int part = 0; part < block_multiple / lanes; ++part) {
        const int start = at + part * lanes;
        auto terms = load<Doubles>(values + start);
        if (!whole) {
          const Wholes place = lane_numbers<Wholes>() + start;
          terms = place >= from ? terms : Doubles{};
          terms = place < to ? terms : Doubles{};
        }
        own.parts[part] += terms;
      }
    }
    sum = own;
  }

  TWINBENCH_INLINE void use(const Piece& piece) {
    const RuleLayout& layout = job.rule->layout;
    const auto [member, slice] = place_of(piece.item);
    const int first = slice * job.slice_length + static_cast<int>(piece.first);
    for (int component = 0; component < job.found.components; ++component) {
      const double* values = space.values + Count{component} * space.stride + piece.offset;
      if (const int on_lines = minimum(layout.starts[0] - first, piece.count); on_lines > 0) {
        double* line = &job.found.line(member, component, first);
        for (int at = 0; at < on_lines; ++at) {
          line[Count{at} * job.found.components] = values[at];
        }
      }
      for (int orbit = 0; orbit < summed_orbits; ++orbit) {
        Sum& sum = sums[component][orbit];
        if (piece.first == 0) {
          sum = {};
        }
        const int end = orbit + 1 < summed_orbits ? layout.starts[orbit + 1] : layout.points;
        const int from = maximum(layout.starts[orbit] - first, 0);
        if (const int to = minimum(end - first, piece.count); from < to) {
          add_range(sum, values, from, to);
        }
        if (piece.last) {
          job.found.sum(member, slice, component, orbit) = sum.total();
        }
      }
    }
  }
};

struct LatticeWork {
  const LatticeJob job;
  const BlockSpace space;
  const Count size;
  Sum values[max_components];
  Sum magnitudes[max_components];

  [[nodiscard]] TWINBENCH_INLINE Count length(Count /*item*/) const { return size; }

  TWINBENCH_INLINE void fill(const Piece& piece) const {
    const LatticePass& pass = *job.pass;
    const int dimensions = job.task->domain.dimensions;
    const int item = static_cast<int>(piece.item);
    const int count = piece.count;
    const bool training = pass.training;
    double* weights = space.weights + piece.offset;
    Word* point_bins = space.bins;
    for (int axis = 0; axis < dimensions; ++axis) {
      const AxisMap& map = job.maps[pass.region(item) * dimensions + axis];
      const auto lower = splat<Doubles>(map.lower);
      const auto upper = splat<Doubles>(map.upper);
      double* row = space.points + Count{axis} * space.stride + piece.offset;
      const Word step = pass.step(axis);
      Words next =
          cast_bits<Words>(lane_numbers<Wholes>() + piece.first) * step + pass.origin(item, axis);
      // The bins pass through memory, from which each lane's is cheap to load.
      for (int at = 0; at < count; at += lanes, next += lanes * step) {
        const Words uniform = training ? next : tent(next);
        store(point_bins + at, uniform >> (64 - bin_bits));
        store(row + at, cast_bits<Doubles>(uniform << bin_bits >> 12 | bits_of_one) - 1);
      }
      for (int at = 0; at < count; at += lanes) {
        const auto [before, own, after] = controls_at(map, point_bins + at);
        const Mapped<Doubles> mapped = spline(before, own, after, load<Doubles>(row + at));
        store(row + at, minimum(maximum(mapped.position, lower), upper));
        store(weights + at, axis == 0 ? mapped.slope : load<Doubles>(weights + at) * mapped.slope);
      }
    }
  }

  TWINBENCH_INLINE void use(const Piece& piece) {
    const int item = static_cast<int>(piece.item);
    for (int component = 0; component < job.components; ++component) {
      const double* row = space.values + Count{component} * space.stride + piece.offset;
      Sum value = piece.first == 0 ? Sum{} : values[component];
      Sum magnitude = piece.first == 0 ? Sum{} : magnitudes[component];
      for (int at = 0; at < piece.count; at += block_multiple) {
        for (Count part = 0; part < block_multiple / lanes; ++part) {
          const auto terms = load<Doubles>(row + at + part * lanes);
          value.parts[part] += terms;
          magnitude.parts[part] += maximum(terms, -terms);
        }
      }
      values[component] = value;
      magnitudes[component] = magnitude;
      if (piece.last) {
        job.sums[item * job.components + component] = {value.total(), magnitude.total()};
      }
      if (job.pass->training) {
        __builtin_memcpy(
            job.kept + job.pass->kept_at(item, component, job.components) + piece.first, row,
            piece.count * sizeof(double));
      }
    }
  }
};

}  // namespace

template <>
void apply_rule_to_items<simd::instruction_set>(const RuleJob& job, NodeTable table,
                                                const BlockSpace& space, Count first, Count end) {
  RuleWork work{job, table, space, {}};
  run_blocks(work, *job.task, job.found.components, space, first, end, false);
}

template <>
void sample_items<simd::instruction_set>(const LatticeJob& job, const BlockSpace& space,
                                         Count first, Count end) {
  LatticeWork work{job, space, job.pass->chunk_size(), {}, {}};
  run_blocks(work, *job.task, job.components, space, first, end, true);
}

}  // namespace twinbench::cubature::detail
