#include "report/charts/scale.hpp"

#include <algorithm>
#include <cmath>

namespace twinbench::harness {
namespace {

constexpr double most_ticks = 7;

std::vector<double> linear_ticks(double low, double high) {
  double step = std::pow(10, std::floor(std::log10((high - low) / most_ticks)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    step *= (high - low) / step > most_ticks ? factor : 1;
  }
  std::vector<double> ticks;
  for (int count = 0; count <= most_ticks; ++count) {
    if (const double tick = (std::ceil(low / step) + count) * step; tick <= high) {
      ticks.push_back(tick);
    }
  }
  return ticks;
}

std::vector<double> logarithmic_ticks(double low, double high) {
  const int stride = static_cast<int>(std::ceil((high - low) / most_ticks));
  const std::vector<double> leads =
      high - low < 2.5 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};
  std::vector<double> ticks;
  for (int power = static_cast<int>(std::floor(low / stride)) * stride; power <= high;
       power += stride) {
    for (const double lead : leads) {
      if (const double exponent = power + std::log10(lead); low <= exponent && exponent <= high) {
        ticks.push_back(lead * std::pow(10, power));
      }
    }
  }
  return ticks;
}

}  // namespace

Scale::Scale(const std::vector<double>& values, Spacing spacing, double first, double last)
    : first_(first), last_(last) {
  if (values.empty()) {
    return;
  }
  constexpr double largest = 1e300;  // so that the range has a finite width
  low_ = std::clamp(std::ranges::min(values), -largest, largest);
  high_ = std::clamp(std::ranges::max(values), -largest, largest);
  logarithmic_ = spacing != Spacing::linear && low_ > 0 && high_ >= 8 * low_;
  if (logarithmic_) {
    low_ = std::log10(low_);
    high_ = std::log10(high_);
  }
  const bool at_zero = spacing == Spacing::from_zero && !logarithmic_ && low_ >= 0;
  low_ = at_zero ? 0 : low_;
  const double width = high_ - low_;
  const double margin =
      0.05 * (width > 1e-12 * std::abs(high_) + 1 / largest ? width : std::abs(high_) + 1);
  low_ -= at_zero ? 0 : margin;
  high_ += margin;
}

double Scale::place(double value) const {
  const double share = ((logarithmic_ ? std::log10(value) : value) - low_) / (high_ - low_);
  return first_ + (last_ - first_) * (share > 0 ? std::min(share, 1.0) : 0);
}

std::vector<double> Scale::ticks() const {
  return logarithmic_ ? logarithmic_ticks(low_, high_) : linear_ticks(low_, high_);
}

}  // namespace twinbench::harness
