#include "measure/screening.hpp"

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "measure/agreement.hpp"
#include "measure/case_record.hpp"

namespace twinbench::harness {
namespace {

void fail_contestant(Contestant& contestant, const std::string& reason, Cause cause) {
  contestant.tried = true;
  contestant.record.status = Status::failed;
  contestant.record.cause = cause;
  contestant.record.reason = reason;
}

void take_visit(PreparedPoint& prepared, const Visit& visit, const Descriptor& outputs,
                Contestant& contestant) {
  CaseRecord& record = contestant.record;
  const bool is_first = !std::exchange(contestant.tried, true);
  if (visit.declined && is_first) {
    record.reason = *visit.declined;
    return;
  }
  if (visit.declined || !visit.error.empty()) {
    return fail_contestant(contestant, visit.declined.value_or(visit.error), Cause::error);
  }
  const Snapshot& snapshot = visit.snapshots.at(0);
  try {
    adopt(record, snapshot, prepared.verdict_on(snapshot, outputs));
  } catch (const WorkerFailure& failure) {
    return fail_contestant(contestant, failure.what(), failure.cause());
  }
  for (const Check& fault : visit.faults) {
    convict(record, fault);
  }
  if (is_first) {
    contestant.first_visit = {snapshot.digest, visit.compute_seconds, snapshot.bytes,
                              visit.own_transfers};
  } else if (contestant.planned.implementation->repeatable &&
             snapshot.digest != contestant.first_visit.digest) {
    convict(record, unrepeatable_outputs());
  }
  for (const auto& [name, value] : visit.resolved_settings) {
    record.settings[name] = value;
  }
  record.kernels = visit.kernels;
  record.no_device_time = visit.no_device_time;
  record.cost = prepared.prepared().cost;
  contestant.traced = visit.device_seconds.has_value();
  contestant.seconds = visit.device_seconds.value_or(visit.compute_seconds);
}

bool can_share_worker(const PlannedCase& first, const PlannedCase& other) {
  return first.implementation == other.implementation && constants_of(first) == constants_of(other);
}

}  // namespace

std::size_t screen_some(PreparedPoint& prepared, std::span<Contestant* const> contestants,
                        const ScreeningPace& pace, double seconds) {
  const PlannedCase& first = contestants.front()->planned;
  const Descriptor outputs = memory_file();
  std::vector<Visit> visits;
  std::vector<Flag> flags;
  std::optional<WorkerFailure> end;
  try {
    VisitTask task = prepared.task_for(first, VisitMode::screening);
    constexpr double share_of_memory = 0.25;
    task.screening = {
        {first.settings}, pace.time, seconds, share_of_memory * prepared.memory_limit()};
    for (std::size_t index = 1;
         index < contestants.size() && can_share_worker(first, contestants[index]->planned);
         ++index) {
      task.screening.candidates.push_back(contestants[index]->planned.settings);
    }
    task.min_time = pace.min_time;
    task.timeout = pace.timeout;
    task.known_keys = prepared.judged_keys();
    const Visit whole = prepared.visit(task, outputs, nullptr,
                                       [&](Visit part) { visits.push_back(std::move(part)); });
    flags = whole.flags;
    if (visits.empty()) {
      visits.push_back(whole);  // it was declined before any setup
    }
  } catch (const WorkerFailure& failure) {
    end = failure;
  }

  std::vector<const Snapshot*> snapshots;
  for (const Visit& visit : visits) {
    for (const Snapshot& snapshot : visit.snapshots) {
      snapshots.push_back(&snapshot);
    }
  }
  prepared.judge_ahead(snapshots, outputs);
  for (std::size_t index = 0; index < visits.size(); ++index) {
    take_visit(prepared, visits[index], outputs, *contestants[index]);
    contestants[index]->record.flags = flags;
  }
  // A crash may be an earlier candidate's doing, so one that was not the first gets a fresh worker.
  const bool next_began = visits.size() < contestants.size() &&
                          can_share_worker(first, contestants[visits.size()]->planned);
  if (end && (visits.empty() || (next_began && end->cause() == Cause::timeout))) {
    fail_contestant(*contestants[visits.size()], end->what(), end->cause());
    return visits.size() + 1;
  }
  return visits.size();
}

void screen_all(PreparedPoint& prepared, std::span<Contestant* const> contestants,
                const ScreeningPace& pace) {
  while (!contestants.empty()) {
    contestants = contestants.subspan(screen_some(prepared, contestants, pace, HUGE_VAL));
  }
}

}  // namespace twinbench::harness
