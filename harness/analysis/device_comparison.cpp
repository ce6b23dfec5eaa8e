#include "analysis/device_comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/intervals.hpp"
#include "base/declarations.hpp"

namespace twinbench::harness {
namespace {

double median_seconds(const PooledCase& pooled, Transfers transfers) {
  return (transfers == Transfers::with ? pooled.total : pooled.compute).median;
}

std::map<std::uint64_t, std::vector<double>> rounds_by_seed(const PooledCase& pooled,
                                                            Transfers transfers) {
  std::map<std::uint64_t, std::vector<double>> rounds;
  for (const CaseRecord* record : pooled.cases) {
    const Seconds& seconds = *record->seconds;
    std::ranges::copy(rounds_of(transfers == Transfers::with ? seconds.total : seconds.compute),
                      std::back_inserter(rounds[record->seed]));
  }
  return rounds;
}

}  // namespace

Winner DeviceComparison::winner() const {
  if (low > 1) {
    return Winner::gpu;
  }
  return high < 1 ? Winner::cpu : Winner::neither;
}

double DeviceComparison::calls_to_repay(double more_seconds) const {
  const double gain = cpu_seconds - cpu_seconds / ratio.median;
  return std::max(1.0, std::ceil((gpu->setup + more_seconds - cpu->setup) / gain));
}

const PooledCase* best_case(const PooledPoint& point, bool on_cpu, Transfers transfers) {
  const PooledCase* best = nullptr;
  for (const PooledCase& one : point.cases) {
    if (one.status == Status::passed && !one.first().other_work &&
        (one.first().device == cpu_device) == on_cpu &&
        (best == nullptr || median_seconds(one, transfers) < median_seconds(*best, transfers))) {
      best = &one;
    }
  }
  return best;
}

std::optional<DeviceComparison> compare_devices(const PooledPoint& point, Transfers transfers) {
  const PooledCase* cpu = best_case(point, true, transfers);
  const PooledCase* gpu = best_case(point, false, transfers);
  return cpu != nullptr && gpu != nullptr ? compare_devices(*cpu, *gpu, transfers) : std::nullopt;
}

std::optional<DeviceComparison> compare_devices(const PooledCase& cpu, const PooledCase& gpu,
                                                Transfers transfers) {
  DeviceComparison versus;
  versus.cpu = &cpu;
  versus.gpu = &gpu;
  auto gpu_rounds = rounds_by_seed(gpu, transfers);
  std::vector<double> ratios;
  std::vector<double> of_seeds;
  for (const auto& [seed, above] : rounds_by_seed(cpu, transfers)) {
    const std::vector<double>& below = gpu_rounds[seed];
    for (std::size_t round = 0; round < std::min(above.size(), below.size()); ++round) {
      ratios.push_back(above[round] / below[round]);
    }
    if (!below.empty()) {
      of_seeds.push_back(estimate_ratio(above, below).median);
    }
  }
  if (ratios.empty()) {
    return std::nullopt;
  }
  versus.cpu_seconds = median_seconds(*versus.cpu, transfers);
  versus.ratio = estimate_median(ratios);
  versus.low = versus.ratio.low.value_or(std::ranges::min(ratios));
  versus.high = versus.ratio.high.value_or(std::ranges::max(ratios));
  versus.least_seed = std::ranges::min(of_seeds);
  versus.greatest_seed = std::ranges::max(of_seeds);
  return versus;
}

}  // namespace twinbench::harness
