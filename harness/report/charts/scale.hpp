// From values to places along an axis, and the values to label.
#pragma once

#include <cstdint>
#include <vector>

namespace twinbench::harness {

enum class Spacing : std::uint8_t {
  automatic,  ///< logarithmic if the values are positive and span a factor of 8
  from_zero,  ///< the same, but where it is linear it starts at zero
  linear,
};

class Scale {
 public:
  /// Puts `values`, which are finite, between the places `first` and `last`, with a margin.
  Scale(const std::vector<double>& values, Spacing spacing, double first, double last);

  /// A value beyond the range is put at its end.
  [[nodiscard]] double place(double value) const;

  /// Round numbers within the range.
  [[nodiscard]] std::vector<double> ticks() const;

 private:
  bool logarithmic_ = false;
  double low_ = 0;  // as logarithms, if it is logarithmic
  double high_ = 1;
  double first_;
  double last_;
};

}  // namespace twinbench::harness
