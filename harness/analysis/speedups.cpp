#include "analysis/speedups.hpp"

#include "analysis/intervals.hpp"
#include "base/declarations.hpp"

namespace twinbench::harness {

void add_speedups(std::span<CaseRecord> cases) {
  const CaseRecord* baseline = nullptr;
  const Seconds* best = nullptr;
  for (const CaseRecord& candidate : cases) {
    const bool eligible = candidate.baseline.empty()
                              ? !candidate.other_work && candidate.device == cpu_device
                              : candidate.implementation == candidate.baseline;
    if (eligible && candidate.status == Status::passed && candidate.seconds &&
        (best == nullptr ||
         candidate.seconds->compute.estimate.median < best->compute.estimate.median)) {
      baseline = &candidate;
      best = &*candidate.seconds;
    }
  }
  for (CaseRecord& other : cases) {
    if (best != nullptr && &other != baseline && other.status == Status::passed && other.seconds) {
      other.speedup = {baseline->name,
                       estimate_ratio(best->compute.rounds, other.seconds->compute.rounds),
                       estimate_ratio(best->total.rounds, other.seconds->total.rounds)};
      if (best->device && other.seconds->device) {
        other.speedup->device = estimate_ratio(best->device->rounds, other.seconds->device->rounds);
      }
    }
  }
}

}  // namespace twinbench::harness
