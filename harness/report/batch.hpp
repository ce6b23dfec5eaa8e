// The results of a case that sweeps a parameter inside one call, with `vary` and `values`. Where
// they are the one column of `parameter_sets`, its problem gives `values` as a metric.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

/// It points into the case.
struct Batch {
  std::string varied;
  const std::vector<double>* values = nullptr;
  /// Those that have an entry for each value.
  std::vector<std::pair<std::string, const std::vector<double>*>> metrics;
};

/// Absent if the case is no batch.
std::optional<Batch> batch_of(const CaseRecord& record);

}  // namespace twinbench::harness
