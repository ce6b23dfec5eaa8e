// A point as the problem, its checks and its implementations read it.
#pragma once

#include <twinbench/genetic/detail/definition.hpp>
#include <twinbench/plugin_common/detail/erased_model.hpp>
#include <twinbench/plugin_common/detail/scores.hpp>

#include <cmath>
#include <span>
#include <vector>

namespace twinbench::genetic::detail {

using plugins::detail::with_precision;

/// A point whose outputs are being checked.
class Answer {
 public:
  explicit Answer(const sdk::Checking& checking);

  /// Row `row` of an output in the point's precision, whose rows have `size` elements.
  [[nodiscard]] std::vector<double> reals(const char* output, std::size_t row,
                                          std::size_t size) const;

  /// The nearest number of the point's precision.
  [[nodiscard]] double rounded(double value) const;

  [[nodiscard]] double lower(std::size_t gene) const {
    return settings.lower[gene % settings.lower.size()];
  }
  [[nodiscard]] double upper(std::size_t gene) const {
    return settings.upper[gene % settings.upper.size()];
  }

  const sdk::Checking& point;
  Settings settings;
  double epsilon;
};

/// One generation of a run's `populations`.
struct Population {
  Population(const Answer& answer, std::size_t run, std::size_t age);

  [[nodiscard]] std::span<const double> genome(std::size_t place) const {
    return std::span(genes).subspan(place * dimensions, dimensions);
  }

  std::size_t dimensions;
  std::vector<double> genes;
  std::vector<double> fitnesses;
};

/// NaN is the least fit.
inline bool is_fitter(double left, double right) {
  return left > right || (std::isnan(right) && !std::isnan(left));
}

using plugins::scores::Faults;

}  // namespace twinbench::genetic::detail
