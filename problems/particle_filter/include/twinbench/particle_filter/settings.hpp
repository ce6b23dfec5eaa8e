// What a batch of filters is given and what it gives back, on either device.
#pragma once

#include <twinbench/common/philox.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace twinbench::particle_filter {

inline constexpr std::size_t max_particles = std::size_t{1} << 30;

struct Settings {
  std::size_t particles = 1024;  ///< in each filter
  /// Resamples when the effective sample size is below this share of the particles. 1 resamples
  /// after every observation, and 0 never.
  double ess_threshold = 1;
  /// Filter f draws from the stream whose `id` is f higher.
  RandomStream stream{};
};

/// What one call of `advance` keeps of the particles.
struct Recording {
  std::vector<std::size_t> variables{};  ///< by number, in the order wanted; empty is all
  std::vector<std::size_t> times{};  ///< of snapshots, rising; 0 is the call's first observation
  std::size_t trajectories = 0;      ///< paths through this call's steps, for each filter
};

/// Where one call of `advance` writes, in row-major order. An empty span is left out. All describe
/// the particles once an observation has weighed them, before any resampling.
template <class Real>
struct Outputs {
  /// [filters], of all observations since the start. Minus infinity once every particle is ruled
  /// out.
  std::span<double> log_likelihood{};
  /// [filters][steps][the model's variables]. NaN once every particle is ruled out.
  std::span<double> means{};
  /// [filters][steps]
  std::span<double> effective_sizes{};
  /// [times][filters][particles][recorded variables]
  std::span<Real> states{};
  /// [times][filters][particles]. Only differences within a filter and a time have a meaning.
  std::span<Real> log_weights{};
  /// [filters][trajectories][steps][recorded variables], drawn by the last step's weights.
  std::span<Real> trajectories{};
  /// [filters][steps], of the observations up to each.
  std::span<double> running_log_likelihood{};
  /// [times][filters][particles][observations], drawn from each particle by the model's `observe`.
  std::span<Real> simulated{};
};

/// When a timed model moves, as `Timeline` gives it. For a part of a series, take that part of
/// `firsts` and one entry more, and all of `instants`.
struct Schedule {
  /// A row for each substep and for each observation: the time, the length, and the covariates.
  std::span<const double> instants{};
  /// [steps + 1]: where the rows of each observation's substeps begin. Its own row follows them.
  std::span<const std::uint32_t> firsts{};
};

/// All that a batch needs to go on with the same bits, on either device.
template <class Real>
struct Checkpoint {
  std::uint32_t steps = 0;  ///< observations so far. The arrays are empty if there were none.
  RandomStream stream{};
  std::vector<Real> states{};        ///< [filters][particles][variables]
  std::vector<Real> log_weights{};   ///< [filters][particles]
  std::vector<double> log_scales{};  ///< [filters]; a particle weighs exp(log_scale + log_weight)
};

}  // namespace twinbench::particle_filter
