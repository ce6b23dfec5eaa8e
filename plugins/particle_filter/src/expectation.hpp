// What a right filter gives, and how far chance takes it from there.
//
// The centre is the model's exact answer or, without one, that of 32 plain filters. The spread is
// always theirs, taken at a size where it is small and scaled by the root of the particles. Where
// no size that can be afforded makes it small over the whole series, a prefix is taken.
#pragma once

#include "series.hpp"

namespace twinbench::particle_filter::detail {

inline constexpr std::size_t plain_runs = 32;
inline constexpr std::size_t fewest_checked_particles = 64;

/// With more, the log-likelihood is too skewed for a tolerance.
inline constexpr double largest_spread = 0.5;

struct Expectation {
  std::size_t value = 0;  ///< which of the batch's
  bool exact = false;
  /// Whether the rest is known. If not, only `spread` is: the last seen, at `plain_particles`.
  bool usable = false;
  std::size_t steps = 0;  ///< that the rest describes
  /// If those are only a prefix: bounds on the whole series' log-likelihood, which may be infinite.
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;
  double plain_particles = 0;
  double log_likelihood = 0;
  double spread = 0;  ///< like the other spreads, a standard deviation of one plain filter
  double effective_share = 0;
  double effective_share_spread = 0;
  std::vector<double> means{};         ///< [steps][variables]
  std::vector<double> mean_spreads{};  ///< [variables], each at its worst step
  std::vector<double> path_means{};    ///< [variables][path_features], with trajectories
  std::vector<double> path_spreads{};  ///< of one path
};

/// For at most 16 of a batch's values, spread evenly.
std::vector<Expectation> find_expectations(const Family& family, const sdk::Arguments& point,
                                           const OwnSeries& series, std::uint64_t seed);

void store_expectations(const sdk::Preparation& point, std::vector<Expectation> expectations);
std::vector<Expectation> load_expectations(const sdk::Checking& point);

struct Moments {
  double mean;
  double deviation;
};

Moments moments_of(std::span<const double> numbers);

/// The logarithm of the mean of the exponentials.
double log_mean(std::span<const double> logarithms);

}  // namespace twinbench::particle_filter::detail
