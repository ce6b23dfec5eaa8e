// A point as the problem, its checks and its implementations read it.
#pragma once

#include <twinbench/genetic/detail/catalog.hpp>

#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace twinbench::genetic::detail {

/// Calls `body` with a zero of the point's precision.
template <class Body>
auto with_precision(const sdk::Arguments& point, const Body& body) {
  return point.text("precision") == "float" ? body(0.0F) : body(0.0);
}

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

/// A check that counts faults, and describes the first.
struct Faults {
  void note(bool faulty, std::size_t run, const char* fault, const char* item = nullptr,
            std::size_t index = 0);

  void report(const sdk::Checking& point, const std::string& name) const {
    point.add_check(name, count, 0, first);
  }

  double count = 0;
  std::string first;
};

}  // namespace twinbench::genetic::detail
