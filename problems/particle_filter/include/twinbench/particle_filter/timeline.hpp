// The substeps of a timed model between its observations, with its covariates at each.
#pragma once

#include <twinbench/particle_filter/settings.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace twinbench::particle_filter {

inline constexpr std::size_t max_substeps = std::size_t{1} << 16;  ///< between two observations
inline constexpr std::size_t max_instant_numbers = std::size_t{1} << 27;  ///< in all the rows

/// Values that are interpolated linearly between rising times.
struct Covariates {
  std::vector<double> times{};
  std::vector<std::vector<double>> columns{};

  /// Whether `time` is within the table, or misses it only by rounding.
  [[nodiscard]] bool covers(double time) const;
};

struct Timeline {
  std::vector<double> instants{};
  std::vector<std::uint32_t> firsts{};

  /// For a `DeviceFilter`, copy both arrays to the GPU.
  [[nodiscard]] Schedule schedule() const { return {instants, firsts}; }
};

/// From `start` through the rising `times` of the observations. Each interval has the fewest equal
/// substeps of at most `dt`, or one if that is 0. Throws `std::invalid_argument` with the cause.
Timeline make_timeline(double start, std::span<const double> times, double dt,
                       const Covariates& covariates = {});

}  // namespace twinbench::particle_filter
