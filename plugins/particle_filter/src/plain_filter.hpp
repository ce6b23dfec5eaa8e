// A textbook bootstrap filter in double, for the checks. It shares no code with the library's.
#pragma once

#include <twinbench/particle_filter/detail/family.hpp>
#include <twinbench/particle_filter/settings.hpp>

namespace twinbench::particle_filter::detail {

/// Two numbers that describe a variable's path: the sum of its values, and of its squared moves.
inline constexpr std::size_t path_features = 2;

struct PlainRun {
  double log_likelihood = 0;
  std::vector<double> means;  ///< [steps][variables]
  std::vector<double> running_log_likelihood;
  std::vector<double> effective_sizes;
  /// [variables][path_features]: the weighted mean over the last particles, and that of the square.
  std::vector<double> path_means;
  std::vector<double> path_squares;
};

/// Once every particle is ruled out, the arrays end.
PlainRun run_plain_filter(const PlainModel& model, std::size_t variables,
                          const Series<double>& series, std::size_t steps, const Settings& settings,
                          bool with_paths);

/// A plain filter's model, from the kernel of the point's precision.
PlainModel model_from_kernels(const Family& family, const Values& values);

}  // namespace twinbench::particle_filter::detail
