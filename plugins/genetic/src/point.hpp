// A point as the problem, its checks and its implementations read it.
#pragma once

#include <twinbench/genetic/detail/definition.hpp>
#include <twinbench/plugin_common/detail/erased_model.hpp>
#include <twinbench/plugin_common/detail/scores.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace twinbench::genetic::detail {

using plugins::detail::with_precision;

inline bool declares(std::span<const sdk::Parameter> parameters, std::string_view name) {
  return std::ranges::count(parameters, name, &sdk::Parameter::name) > 0;
}

/// The objective, with the data of a call or of a check if it has any.
template <class Real, class Point>
std::shared_ptr<const void> with_data_of(const Point& point, const Definition& definition,
                                         std::shared_ptr<const void> objective) {
  if (definition.columns.empty()) {
    return objective;
  }
  const std::span<const Real> data = point.template input<Real>("data");
  return definition.with_data(objective.get(), data.data(),
                              static_cast<int>(data.size() / definition.columns.size()));
}

/// A point whose outputs are being checked.
class Answer {
 public:
  Answer(const Definition& definition, const sdk::Checking& checking);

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
  [[nodiscard]] double scale(std::size_t gene) const { return scales[gene % scales.size()]; }

  const sdk::Checking& point;
  Settings settings;
  std::vector<double> scales;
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
