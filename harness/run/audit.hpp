// The questions that `check-plugin` asks beyond those of an ordinary run.
#pragma once

#include <string>
#include <vector>

#include "base/record.hpp"
#include "plan/plan.hpp"
#include "run/bench.hpp"

namespace twinbench::harness {

struct AuditResult {
  std::string subject;  ///< a case, or a problem's checks
  Status status = Status::passed;
  std::string reason{};
};

/// Runs each case under the guards. With `audit_checks`, it also spoils each output in turn to see
/// that the problem's checks object.
std::vector<AuditResult> audit_point(const Bench& bench, const PlannedPoint& point,
                                     bool audit_checks);

}  // namespace twinbench::harness
