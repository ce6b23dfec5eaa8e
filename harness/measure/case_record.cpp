#include "measure/case_record.hpp"

#include <string>

namespace twinbench::harness {

CaseRecord blank_record(const PlannedPoint& point, const PlannedCase& planned) {
  const Implementation& implementation = *planned.implementation;
  CaseRecord record;
  record.name = planned.name;
  record.problem = point.problem->name;
  record.revision = point.problem->revision;
  record.implementation = implementation.name;
  record.device = implementation.device;
  record.plugin = implementation.plugin;
  record.seed = point.point.seed;
  record.parameters = point.parameters;
  record.settings = values_of(planned.settings);
  record.conditions = point.measure.conditions.values();
  record.tolerance = point.measure.tolerance.values();
  record.baseline = point.measure.baseline;
  record.tolerated = planned.tolerated;
  record.other_work = implementation.other_work;
  return record;
}

void adopt(CaseRecord& record, const Snapshot& snapshot, const Verdict& verdict) {
  const Judgement& judgement = verdict.judgement;
  record.digest = snapshot.digest;
  record.checks = judgement.checks;
  record.checks.insert(record.checks.end(), verdict.faults.begin(), verdict.faults.end());
  record.metrics = judgement.metrics;
  const std::string failures = verdict.failures();
  record.status = failures.empty() ? Status::passed : Status::wrong;
  record.reason = failures;
  if (failures.empty() && !snapshot.converged) {
    record.status = Status::unconverged;
    record.reason = snapshot.message;
  } else if (record.checks.empty()) {
    record.status = Status::unchecked;
    record.reason = judgement.advice.empty()
                        ? "the problem has no check for this point; give it one, or a reference"
                        : judgement.advice;
  }
}

Check unrepeatable_outputs() {
  return {"repeatable", 1, 0,
          "its outputs changed between calls with one seed; it may have a race, or state left from "
          "the previous call"};
}

}  // namespace twinbench::harness
