// A filter's memory, which is laid out alike on the host, in a GPU's memory and in a block's.
#pragma once

#include <twinbench/common/detail/counting.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/common/portable.hpp>

#include <cstddef>
#include <cstdint>

namespace twinbench::particle_filter::detail {

using twinbench::detail::divide_up;
using twinbench::detail::round_up;

/// Particles are weighed in tiles, and tiles are summed in groups. Neither size depends on the
/// device, which is why no result does.
inline constexpr std::uint32_t tile_size = 256;
inline constexpr std::uint32_t group_size = 256;

inline constexpr unsigned most_variables = 32;

/// Where the next step's particles come from.
enum class Ancestry : std::uint32_t {  // NOLINT(performance-enum-size): a GPU loads whole words
  resample,
  keep,       ///< each particle goes on, with its weight
  impossible  ///< every weight is 0, so each particle goes on with that
};

/// What a step leaves for the next.
struct Summary {
  std::uint64_t total;    ///< of the weights, as `tile_weight` counts them
  std::uint64_t spacing;  ///< particle j descends from the weight at offset + j * spacing
  std::uint64_t offset;
  double log_scale;       ///< a particle weighs exp(log_scale + its log-weight)
  double log_likelihood;  ///< the logarithm of the mean of those
  double log_shift;       ///< what `keep` moves from each log-weight to the scale
  Ancestry ancestry;
};

/// The sizes of one filter, and where in its block of memory each array begins.
struct Layout {
  std::uint32_t particles;
  std::uint32_t padded;  ///< to whole tiles
  std::uint32_t tiles;
  std::uint32_t groups;
  std::uint32_t variables;
  std::uint32_t
      headroom;  ///< the bits by which the tiles' weights can be raised and still be summed
  double ess_threshold;
  std::size_t starts;
  std::size_t shifts;
  std::size_t totals;
  std::size_t exponents;
  std::size_t moments;
  std::size_t second_tile_sums;  ///< how far beyond those three arrays they exist again
  std::size_t group_totals;
  std::size_t group_moments;
  std::size_t top_exponent;
  std::size_t cumulative;
  std::size_t states;
  std::size_t log_weights;  ///< last, since a block leaves them out of its shared memory
  std::size_t bytes;
};

/// The arrays of one filter. A step writes the states and cumulative weights of its own parity, and
/// reads the others.
template <class Real>
struct Cloud {
  const Layout& layout;
  std::byte* memory;
  Real* log_weights;          ///< [padded]
  std::size_t tile_sums = 0;  ///< or the layout's `second_tile_sums`

  template <class Element>
  [[nodiscard]] TWINBENCH_INLINE Element* at(std::size_t offset) const {
    return reinterpret_cast<Element*>(memory + offset);
  }

  [[nodiscard]] TWINBENCH_INLINE Summary& summary() const { return *at<Summary>(0); }

  /// [padded]
  [[nodiscard]] TWINBENCH_INLINE Real* states(std::uint32_t step, unsigned variable) const {
    return at<Real>(layout.states) +
           std::size_t{step % 2 * layout.variables + variable} * layout.padded;
  }

  /// [padded]: the running sum of the quantised weights within each tile.
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t* cumulative(std::uint32_t step) const {
    return at<std::uint32_t>(layout.cumulative) + std::size_t{step % 2} * layout.padded;
  }

  /// [tiles]: the last of each tile's running sums, and the power of two that they are in units of.
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t* totals() const {
    return at<std::uint32_t>(layout.totals + tile_sums);
  }
  [[nodiscard]] TWINBENCH_INLINE Real* exponents() const {
    return at<Real>(layout.exponents + tile_sums);
  }

  /// [tiles]: the sum of weight times a variable or, one past the last variable, times weight.
  [[nodiscard]] TWINBENCH_INLINE Real* moments(unsigned moment) const {
    return at<Real>(layout.moments + tile_sums) + std::size_t{moment} * layout.tiles;
  }

  /// [tiles]: the weight of all earlier tiles, and how far a tile's exponent is below the largest.
  [[nodiscard]] TWINBENCH_INLINE std::uint64_t* starts() const {
    return at<std::uint64_t>(layout.starts);
  }
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t* shifts() const {
    return at<std::uint32_t>(layout.shifts);
  }

  /// How many tiles of a filter with one group have been weighed in this step. Such a filter has no
  /// other use for the place.
  [[nodiscard]] TWINBENCH_INLINE unsigned* finished_tiles() const {
    return at<unsigned>(layout.top_exponent);
  }

  /// [groups]
  [[nodiscard]] TWINBENCH_INLINE std::uint64_t* group_totals() const {
    return at<std::uint64_t>(layout.group_totals);
  }
  [[nodiscard]] TWINBENCH_INLINE double* group_moments(unsigned moment) const {
    return at<double>(layout.group_moments) + std::size_t{moment} * layout.groups;
  }
};

template <class Real>
TWINBENCH_INLINE Cloud<Real> cloud_at(const Layout& layout, std::byte* all, std::size_t filter) {
  std::byte* memory = all + filter * layout.bytes;
  return {layout, memory, reinterpret_cast<Real*>(memory + layout.log_weights)};
}

TWINBENCH_INLINE RandomStream stream_of(RandomStream first, std::size_t filter) {
  return {first.seed, first.id + static_cast<std::uint32_t>(filter)};
}

/// One filter's view of one observation.
template <class Real>
struct Step {
  RandomStream stream;
  std::uint32_t number;
  Real observation;  ///< the first
  const Real* observations = nullptr;
  const double* instants = nullptr;  ///< the rows of its substeps, and then its own
  std::uint32_t substeps = 0;
};

/// What a model needs of a series, apart from its type.
struct Form {
  std::uint32_t observations = 1;
  std::uint32_t covariates = 0;
  bool is_timed = false;
};

/// An instant's row has its time and length before its covariates.
inline constexpr std::size_t instant_header = 2;

/// The arrays of a call of `advance`.
template <class Real>
struct Series {
  const Real* observations;
  const double* instants;
  const std::uint32_t* firsts;
  Form form;

  /// `time` counts from the call's first observation, and `number` from the filter's.
  [[nodiscard]] TWINBENCH_INLINE Step<Real> step(RandomStream stream, std::uint32_t time,
                                                 std::uint32_t number) const {
    const Real* row = observations + std::size_t{time} * form.observations;
    Step<Real> result{stream, number, *row, row};
    if (form.is_timed) {
      result.instants = instants + std::size_t{firsts[time]} * (instant_header + form.covariates);
      result.substeps = firsts[time + 1] - firsts[time] - 1;
    }
    return result;
  }
};

/// The variables that snapshots and trajectories hold, in their order there.
struct Selection {
  std::uint32_t count;
  std::uint8_t variables[most_variables];
};

/// What trajectories are traced through. Both are null if there are none.
template <class Real>
struct History {
  Real* states;              ///< [filters][steps][selected variables][padded]
  std::uint32_t* ancestors;  ///< [filters][steps][padded]
};

}  // namespace twinbench::particle_filter::detail
