// The integrand's values at points that the host chooses.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <algorithm>
#include "../refiner.hpp"

namespace twinbench::cubature::detail {

/// A list of points has each one's coordinates together.
using Points = std::vector<double>;

class Probe {
 public:
  Probe(const Plan& plan, Backend& backend)
      : dimensions_(plan.dimensions), components_(plan.components), backend_(backend) {}

  /// Past `limit` evaluations, every value is given as 0.
  void start(const void* integrand, Count limit);

  /// Allows at most this many more.
  void limit_to(Count more) { limit_ = std::min(limit_, evaluations_ + more); }

  /// By point and component. They last until the next call.
  std::span<const double> values(std::span<const double> points);

  /// ln |f|, which shows a peak from much further off than f does. It is NaN where a value is not
  /// finite. Of several components it is the largest, each over its largest in the first call.
  std::vector<double> heights(std::span<const double> points);

  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] int components() const { return components_; }
  [[nodiscard]] Count evaluations() const { return evaluations_; }

 private:
  int dimensions_;
  int components_;
  Backend& backend_;
  const void* integrand_ = nullptr;
  Count limit_ = 0;
  Count evaluations_ = 0;
  std::vector<double> block_;
  std::vector<double> values_;
  std::vector<double> offsets_;
};

/// Numbers within (0, 1) that are the same on every run, so that a search repeats.
class Scatter {
 public:
  explicit Scatter(std::uint64_t seed) : stream_{seed} {}

  double next() {
    if (used_ % 4 == 0) {
      const PhiloxBlock<std::uint32_t> block = random_block(stream_, used_ / 4);
      words_ = {block.x, block.y, block.z, block.w};
    }
    return (words_[used_++ % 4] + 0.5) * 0x1p-32;
  }

  double between(double from, double to) { return from + (to - from) * next(); }

 private:
  RandomStream stream_;
  std::uint64_t used_ = 0;
  std::array<std::uint32_t, 4> words_{};
};

}  // namespace twinbench::cubature::detail
