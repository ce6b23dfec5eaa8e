// The questions that `check-plugin` asks beyond those of an ordinary run.
#pragma once

#include <string>
#include <vector>

#include "measure/bench.hpp"
#include "plan/plan.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

struct AuditResult {
  std::string subject;  ///< a case, or a problem's checks
  Status status = Status::passed;
  std::string reason{};
};

/// Runs each implementation of the plugins at `path` under the guards, at the defaults. For a
/// problem that they define, it also spoils each output in turn to see that the checks object.
std::vector<AuditResult> audit_plugins(const Bench& bench, const std::string& path,
                                       const std::vector<std::string>& overrides);

}  // namespace twinbench::harness
