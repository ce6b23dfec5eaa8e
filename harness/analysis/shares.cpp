#include "analysis/shares.hpp"

#include <algorithm>

namespace twinbench::harness {

std::optional<Share> share_of_limit(const CaseRecord& record, std::span<const Limit> limits) {
  std::optional<Share> nearest;
  if (!record.cost || !record.seconds || record.status != Status::passed || record.other_work) {
    return nearest;
  }
  for (const Resource& resource : resources) {
    Share share{std::string(resource.name),
                *record.cost.*resource.amount / record.seconds->compute.estimate.median, 0};
    for (const Limit& limit : limits) {
      if (limit.device == record.device && limit.cost) {
        share.limit = std::max(share.limit, *limit.cost.*resource.amount / limit.seconds);
      }
    }
    if (share.rate > 0 && share.limit > 0 && (!nearest || share.fraction() > nearest->fraction())) {
      nearest = share;
    }
  }
  return nearest;
}

}  // namespace twinbench::harness
