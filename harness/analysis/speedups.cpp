#include "analysis/speedups.hpp"

#include "analysis/intervals.hpp"
#include "base/declarations.hpp"

namespace twinbench::harness {

void add_speedups(std::span<CaseRecord> cases) {
  const CaseRecord* baseline = nullptr;
  const Seconds* best = nullptr;
  for (const CaseRecord& candidate : cases) {
    if (candidate.status == Status::passed && candidate.seconds && !candidate.other_work &&
        candidate.device == cpu_device &&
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
    }
  }
}

}  // namespace twinbench::harness
