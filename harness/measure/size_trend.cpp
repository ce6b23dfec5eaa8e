#include "measure/size_trend.hpp"

#include <fmt/format.h>

#include <cmath>

namespace twinbench::harness {
namespace {

struct SizeAxis {
  std::string name;
  double size;
  std::string family;  // everything else about the case
};

std::vector<SizeAxis> size_axes(const PlannedPoint& point, const PlannedCase& planned) {
  std::vector<SizeAxis> axes;
  for (const Parameter& parameter : point.problem->parameters) {
    Values others = parameter.is_size ? point.parameters : Values{};
    const auto own = others.extract(parameter.name);
    const auto* whole = own ? std::get_if<std::int64_t>(&own.mapped()) : nullptr;
    const auto* real = own ? std::get_if<double>(&own.mapped()) : nullptr;
    if (whole == nullptr && real == nullptr) {
      continue;
    }
    for (const Argument& setting : planned.settings) {
      others[setting.name] = setting.value;
    }
    axes.push_back({parameter.name, whole != nullptr ? static_cast<double>(*whole) : *real,
                    fmt::format("{}/{}/{}/{}/{}", point.problem->name, planned.implementation->name,
                                parameter.name, point.measure.timeout, format_values(others))});
  }
  return axes;
}

}  // namespace

void SizeTrend::record(const PlannedPoint& point, const PlannedCase& planned, double seconds) {
  for (const SizeAxis& axis : size_axes(point, planned)) {
    seconds_[axis.family][axis.size] = seconds;
  }
}

std::optional<std::string> SizeTrend::too_slow(const PlannedPoint& point,
                                               const PlannedCase& planned) const {
  // A shorter call may be all overhead, and says nothing about a larger size.
  constexpr double telling_seconds = 0.005;
  for (const SizeAxis& axis : size_axes(point, planned)) {
    const auto family = seconds_.find(axis.family);
    if (family == seconds_.end() || family->second.begin()->first >= axis.size) {
      continue;
    }
    const auto nearest = std::prev(family->second.lower_bound(axis.size));
    const auto [size, seconds] = *nearest;
    const std::string smaller = fmt::format("{}={}", axis.name, format_number(size));
    if (std::isinf(seconds)) {
      return "too slow: it timed out at " + smaller;
    }
    double slope = seconds / size;
    if (nearest != family->second.begin()) {
      const auto [earlier_size, earlier_seconds] = *std::prev(nearest);
      slope = std::min(slope, (seconds - earlier_seconds) / (size - earlier_size));
    }
    const double expected = seconds + slope * (axis.size - size);
    if (seconds >= telling_seconds && size > 0 && expected > point.measure.timeout) {
      return fmt::format(
          "too slow: a call took {:.3g} s at {}, so it would take about {:.3g} s, and the timeout "
          "is {} s",
          seconds, smaller, expected, format_number(point.measure.timeout));
    }
  }
  return std::nullopt;
}

}  // namespace twinbench::harness
