// What the peers of `cubature` share. They get the same vectorised integrand as our `cpu`.
#pragma once

#include <cmath>

#include "cubature/point.hpp"

namespace twinbench::peers {

/// An integrand over the unit cube, onto which the point's box is mapped.
class CubeIntegrand {
 public:
  explicit CubeIntegrand(const sdk::Setup& setup)
      : options(cubature::detail::options_of(setup)),
        box_(cubature::detail::box_of(setup)),
        source_(cubature_plugin::source_of(setup)),
        function_(source_.cpu(default_instruction_set()).vector) {
    if (options.method != cubature::Method::adaptive &&
        options.method != cubature::Method::automatic) {
      throw sdk::Declined("it is an adaptive rule, so its method is adaptive or auto");
    }
    for (int axis = 0; axis < dimensions(); ++axis) {
      widths_.push_back(box_.upper[axis] - box_.lower[axis]);
      volume_ *= widths_.back();
    }
    if (!std::isfinite(volume_)) {
      throw sdk::Declined("it takes only finite bounds");
    }
  }

  [[nodiscard]] int dimensions() const { return box_.dimensions(); }

  /// `points` has each point's coordinates together.
  void evaluate(std::size_t count, const double* points, double* values) {
    const std::size_t axes = widths_.size();
    for (std::size_t first = 0; first < count; first += block) {
      const std::size_t size = std::min(block, count - first);
      const std::size_t padded = (size + multiple - 1) / multiple * multiple;
      for (std::size_t axis = 0; axis < axes; ++axis) {
        double* row = &points_[axis * block];
        const double lower = box_.lower[axis];
        const double width = widths_[axis];
        for (std::size_t at = 0; at < size; ++at) {
          row[at] = lower + width * points[(first + at) * axes + axis];
        }
        std::fill(row + size, row + padded, row[0]);
      }
      function_(source_.integrand.get(), {points_.data(), values_.data(), block, block,
                                          dimensions(), static_cast<int>(padded)});
      for (std::size_t at = 0; at < size; ++at) {
        values[first + at] = values_[at] * volume_;
      }
    }
    evaluations_ += static_cast<std::int64_t>(count);
  }

  /// Writes a run's outputs, and starts the count of evaluations again.
  void report(const sdk::Call& call, double integral, double error, bool converged) {
    call.output<double>("integral")[0] = integral;
    call.output<double>("error")[0] = error;
    call.output<std::int64_t>("evaluations")[0] = evaluations_;
    if (!converged) {
      call.report_unconverged("it stopped short of the tolerance after " +
                              std::to_string(evaluations_) + " evaluations");
    }
    evaluations_ = 0;
  }

  const cubature::Options options;

 private:
  static constexpr std::size_t multiple = cubature::detail::block_multiple;
  static constexpr std::size_t block = 17 * multiple;  // odd, so that rows do not share cache sets

  cubature::Box box_;
  cubature::detail::Source source_;
  cubature::detail::BlockFunction function_;
  std::vector<double> widths_;
  double volume_ = 1;
  std::int64_t evaluations_ = 0;
  alignas(64) std::array<double, block * cubature::max_dimensions> points_{};
  alignas(64) std::array<double, block> values_{};
};

}  // namespace twinbench::peers
