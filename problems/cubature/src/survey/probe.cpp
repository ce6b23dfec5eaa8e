#include "probe.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <twinbench/common/detail/counting.hpp>

namespace twinbench::cubature::detail {

void Probe::start(const void* integrand, Count limit) {
  integrand_ = integrand;
  limit_ = limit;
  evaluations_ = 0;
  offsets_.clear();
}

std::span<const double> Probe::values(std::span<const double> points) {
  const Count count = std::ssize(points) / dimensions_;
  values_.assign(count * components_, 0);
  if (count == 0 || evaluations_ + count > limit_) {
    return values_;
  }
  evaluations_ += count;
  const int padded = twinbench::detail::round_up(static_cast<int>(count), block_multiple);
  block_.resize(Count{padded} * (dimensions_ + components_));
  for (Count axis = 0; axis < dimensions_; ++axis) {
    for (Count point = 0; point < padded; ++point) {
      block_[axis * padded + point] = points[std::min(point, count - 1) * dimensions_ + axis];
    }
  }
  double* found = block_.data() + Count{padded} * dimensions_;
  backend_.evaluate(integrand_, {block_.data(), found, padded, padded, dimensions_, padded});
  for (Count component = 0; component < components_; ++component) {
    for (Count point = 0; point < count; ++point) {
      values_[point * components_ + component] = found[component * padded + point];
    }
  }
  return values_;
}

std::vector<double> Probe::heights(std::span<const double> points) {
  values(points);
  for (double& value : values_) {
    value = is_finite(value) ? std::log(std::abs(value)) : std::nan("");
  }
  if (offsets_.empty()) {
    offsets_.assign(components_, -HUGE_VAL);
    for (std::size_t at = 0; at < values_.size(); ++at) {
      offsets_[at % components_] = std::fmax(offsets_[at % components_], values_[at]);
    }
    std::ranges::replace(offsets_, -HUGE_VAL, 0.0);
  }
  std::vector<double> heights(values_.size() / components_, -HUGE_VAL);
  const double* own = values_.data();
  for (double& height : heights) {
    for (const double offset : offsets_) {
      height = std::isnan(height) || *own - offset < height ? height : *own - offset;
      ++own;
    }
  }
  return heights;
}

}  // namespace twinbench::cubature::detail
