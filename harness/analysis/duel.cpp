#include "analysis/duel.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/intervals.hpp"
#include "base/declarations.hpp"

namespace twinbench::harness {
namespace {

double median_seconds(const Contender& contender, Transfers transfers) {
  return (transfers == Transfers::with ? contender.total : contender.compute).median;
}

std::map<std::uint64_t, std::vector<double>> rounds_by_seed(const Contender& contender,
                                                            Transfers transfers) {
  std::map<std::uint64_t, std::vector<double>> rounds;
  for (const CaseRecord* record : contender.cases) {
    const Seconds& seconds = *record->seconds;
    std::ranges::copy(rounds_of(transfers == Transfers::with ? seconds.total : seconds.compute),
                      std::back_inserter(rounds[record->seed]));
  }
  return rounds;
}

}  // namespace

Winner Duel::winner() const {
  if (low > 1) {
    return Winner::gpu;
  }
  return high < 1 ? Winner::cpu : Winner::neither;
}

double Duel::calls_to_repay(double more_seconds) const {
  const double gain = cpu_seconds - cpu_seconds / ratio.median;
  return std::max(1.0, std::ceil((gpu->setup + more_seconds - cpu->setup) / gain));
}

const Contender* best_contender(const PooledPoint& point, bool on_cpu, Transfers transfers) {
  const Contender* best = nullptr;
  for (const Contender& one : point.contenders) {
    if (one.status == Status::passed && !one.first().other_work &&
        (one.first().device == cpu_device) == on_cpu &&
        (best == nullptr || median_seconds(one, transfers) < median_seconds(*best, transfers))) {
      best = &one;
    }
  }
  return best;
}

std::optional<Duel> hold_duel(const PooledPoint& point, Transfers transfers) {
  const Contender* cpu = best_contender(point, true, transfers);
  const Contender* gpu = best_contender(point, false, transfers);
  return cpu != nullptr && gpu != nullptr ? hold_duel(*cpu, *gpu, transfers) : std::nullopt;
}

std::optional<Duel> hold_duel(const Contender& cpu, const Contender& gpu, Transfers transfers) {
  Duel duel;
  duel.cpu = &cpu;
  duel.gpu = &gpu;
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
  duel.cpu_seconds = median_seconds(*duel.cpu, transfers);
  duel.ratio = estimate_median(ratios);
  duel.low = duel.ratio.low.value_or(std::ranges::min(ratios));
  duel.high = duel.ratio.high.value_or(std::ranges::max(ratios));
  duel.least_seed = std::ranges::min(of_seeds);
  duel.greatest_seed = std::ranges::max(of_seeds);
  return duel;
}

}  // namespace twinbench::harness
