#include "analysis/crossover.hpp"

#include <algorithm>
#include <span>

#include "analysis/intervals.hpp"

namespace twinbench::harness {
namespace {

/// The values at which the lead changes, with the ratio at each step taken to be what `ratio`
/// gives. A time is most often a fixed cost and a cost for each item, so it is the times that are
/// interpolated, and not their ratio.
std::vector<double> roots(std::span<const SweepStep> steps,
                          double (*ratio)(const DeviceComparison&)) {
  const auto gain = [&](const SweepStep& step) {
    return step.versus.cpu_seconds * (1 - 1 / ratio(step.versus));
  };
  std::vector<double> found;
  for (std::size_t next = 1; next < steps.size(); ++next) {
    const SweepStep& left = steps[next - 1];
    const SweepStep& right = steps[next];
    if ((gain(left) > 0) != (gain(right) > 0)) {
      found.push_back(left.value +
                      (right.value - left.value) * gain(left) / (gain(left) - gain(right)));
    }
  }
  return found;
}

Crossing locate_crossing(std::span<const SweepStep> steps) {
  Crossing crossing{steps.front(), steps.back(), {}};
  std::vector<double> bounds =
      roots(steps, [](const DeviceComparison& versus) { return versus.low; });
  std::ranges::copy(roots(steps, [](const DeviceComparison& versus) { return versus.high; }),
                    std::back_inserter(bounds));
  const std::vector<double> likely =
      roots(steps, [](const DeviceComparison& versus) { return versus.ratio.median; });
  crossing.value.median = likely.empty() ? steps.front().value : estimate_median(likely).median;
  const auto has_interval = [](const SweepStep& step) { return step.versus.ratio.low.has_value(); };
  if (!bounds.empty() && std::ranges::all_of(steps, has_interval)) {
    crossing.value.low = std::ranges::min(bounds);
    crossing.value.high = std::ranges::max(bounds);
  }
  return crossing;
}

}  // namespace

SweepComparison compare_along(const Sweep& sweep, Transfers transfers) {
  SweepComparison comparison;
  std::optional<std::size_t> last_decided;
  for (const Stop& stop : sweep.stops) {
    const std::optional<DeviceComparison> versus = compare_devices(*stop.point, transfers);
    if (!versus) {
      continue;
    }
    comparison.steps.push_back({stop.value, *versus});
    if (versus->winner() == Winner::neither) {
      continue;
    }
    if (last_decided && comparison.steps[*last_decided].versus.winner() != versus->winner()) {
      comparison.crossings.push_back(
          locate_crossing(std::span(comparison.steps).subspan(*last_decided)));
    }
    last_decided = comparison.steps.size() - 1;
  }
  return comparison;
}

}  // namespace twinbench::harness
