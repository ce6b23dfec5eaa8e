#include "run/point_run.hpp"

#include <twinbench/sdk/npy.hpp>

#include <algorithm>
#include <chrono>
#include <limits>
#include <map>

#include "analysis/speedups.hpp"
#include "base/cores.hpp"
#include "base/text.hpp"
#include "run/agreement.hpp"
#include "run/order.hpp"
#include "run/prepared_point.hpp"
#include "run/rounds.hpp"

namespace twinbench::harness {
namespace {

/// What is known about one set of outputs, whichever cases gave it.
struct Verdict {
  Judgement judgement;
  std::vector<Check> faults;

  [[nodiscard]] bool holds() const {
    return faults.empty() && std::ranges::all_of(judgement.checks, &Check::passed);
  }
};

struct CaseProgress {
  bool active = true;
  Pace pace;
  std::vector<std::string> keys;  // of the outputs that it has given
  Rounds rounds;
};

class PointRun {
 public:
  PointRun(const Bench& bench, const PlannedPoint& point, const PointOptions& options,
           SizeTrend& trend)
      : bench_(bench), point_(point), options_(options), trend_(trend), progress_(size()) {}

  std::vector<CaseRecord> run() {
    for (std::size_t index = 0; index < size(); ++index) {
      start_record(index);
    }
    if (std::ranges::none_of(progress_, &CaseProgress::active)) {
      return std::move(records_);
    }
    try {
      PreparedPoint prepared(bench_, point_);
      visit_all(prepared);
    } catch (const WorkerFailure& failure) {
      for (std::size_t index = 0; index < size(); ++index) {
        stop(index, Status::failed, failure.what());
      }
    }
    for (std::size_t index = 0; index < size(); ++index) {
      if (progress_[index].active) {
        progress_[index].rounds.summarise(point_.measure, records_[index]);
      }
    }
    require_same_bits(point_.cases, records_);
    add_speedups(records_);
    return std::move(records_);
  }

 private:
  [[nodiscard]] std::size_t size() const { return point_.cases.size(); }

  void start_record(std::size_t index) {
    const PlannedCase& planned = point_.cases[index];
    const Implementation& implementation = *planned.implementation;
    CaseRecord& record = records_.emplace_back();
    record.name = planned.name;
    record.problem = point_.problem->name;
    record.revision = point_.problem->revision;
    record.implementation = implementation.name;
    record.device = implementation.device;
    record.plugin = implementation.plugin;
    record.machine = options_.machine;
    record.point = options_.point_index;
    record.seed = point_.point.seed;
    record.parameters = point_.parameters;
    for (const Argument& setting : planned.settings) {
      record.settings[setting.name] = setting.value;
    }
    record.conditions = point_.measure.conditions.values();
    record.tolerated = planned.tolerated;
    record.other_work = implementation.other_work;
    if (const std::string reason = bench_.why_unavailable(implementation); !reason.empty()) {
      stop(index, Status::skipped, reason);
    } else if (const std::optional<std::string> slow = trend_.too_slow(point_, planned)) {
      stop(index, Status::skipped, *slow);
    }
  }

  void stop(std::size_t index, Status status, const std::string& reason) {
    if (std::exchange(progress_[index].active, false)) {
      records_[index].status = status;
      records_[index].reason = reason;
    }
  }

  void visit_all(PreparedPoint& prepared) {
    const std::size_t rounds =
        options_.check_only || options_.one_visit ? 0 : point_.measure.rounds;
    const auto visits = static_cast<double>((rounds + 1) * size());
    double done = 0;
    const auto visit = [&](std::size_t index, VisitMode mode) {
      if (progress_[index].active && options_.on_visit) {
        options_.on_visit(records_[index].name, std::min(done / visits, 1.0));
      }
      if (progress_[index].active) {
        visit_case(prepared, index, mode);
      }
      ++done;
    };
    const VisitMode timed_start =
        options_.one_visit ? VisitMode::pilot_and_round : VisitMode::pilot;
    for (std::size_t index = 0; index < size(); ++index) {
      visit(index, options_.check_only ? VisitMode::once : timed_start);
    }
    const std::uint64_t shuffle = point_.point.seed + options_.point_index;
    const auto start = std::chrono::steady_clock::now();
    for (std::int64_t round = 0; rounds > 0 && needs_round(round, start); ++round) {
      if (options_.same_core) {
        round_core_ = current_core();  // which is free, since this process sleeps during a visit
      }
      for (const std::size_t index : round_order(size(), round, shuffle)) {
        visit(index, VisitMode::round);
      }
    }
  }

  [[nodiscard]] bool needs_round(std::int64_t done,
                                 std::chrono::steady_clock::time_point start) const {
    const Measure& measure = point_.measure;
    double imprecision = 0;
    for (std::size_t index = 0; index < size() && measure.precision > 0; ++index) {
      if (progress_[index].active && records_[index].status != Status::wrong) {
        imprecision = std::max(imprecision, progress_[index].rounds.imprecision());
      }
    }
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    return std::ranges::any_of(progress_, &CaseProgress::active) &&
           wants_another_round(measure, done, spent.count(), imprecision);
  }

  void visit_case(PreparedPoint& prepared, std::size_t index, VisitMode mode) {
    CaseProgress& progress = progress_[index];
    VisitTask task = prepared.task_for(point_.cases[index], mode);
    task.pace = progress.pace;
    task.first_core = round_core_;
    task.wants_arrays = records_[index].status != Status::wrong;
    task.known_keys = progress.keys;
    if (options_.save_outputs.empty()) {
      for (const auto& [key, verdict] : verdicts_) {
        task.known_keys.push_back(key);
      }
    }
    const Descriptor outputs = memory_file();
    try {
      const Visit visit = prepared.visit(task, outputs);
      if (visit.declined) {
        stop(index, mode == VisitMode::round ? Status::failed : Status::skipped, *visit.declined);
        return;
      }
      for (const Snapshot& snapshot : visit.snapshots) {
        take_snapshot(prepared, index, snapshot, outputs);
      }
      take_visit(index, mode, visit);
    } catch (const WorkerFailure& failure) {
      stop(index, Status::failed, failure.what());
      if (failure.timed_out()) {
        trend_.record(point_, point_.cases[index], std::numeric_limits<double>::infinity());
      }
    }
  }

  void take_visit(std::size_t index, VisitMode mode, const Visit& visit) {
    CaseProgress& progress = progress_[index];
    CaseRecord& record = records_[index];
    for (const Check& fault : visit.faults) {
      convict(record, fault);
    }
    if (mode == VisitMode::round || mode == VisitMode::pilot_and_round) {
      progress.rounds.add(visit);
    }
    if (mode == VisitMode::round) {
      return;
    }
    progress.pace = visit.pace;
    record.calls = visit.pace.compute_calls;
    record.library = visit.library;
    record.memory.device_bytes = visit.memory.device_bytes;
    for (const auto& [name, value] : visit.resolved_settings) {
      record.settings[name] = value;
    }
    trend_.record(point_, point_.cases[index], visit.total_seconds);
  }

  void take_snapshot(PreparedPoint& prepared, std::size_t index, const Snapshot& snapshot,
                     const Descriptor& outputs) {
    CaseRecord& record = records_[index];
    std::vector<std::string>& keys = progress_[index].keys;
    if (std::ranges::count(keys, snapshot.key()) > 0) {
      return;
    }
    keys.push_back(snapshot.key());
    if (record.status != Status::wrong) {
      const Verdict& verdict = verdict_on(prepared, snapshot, outputs);
      // The record shows a case's first outputs, unless later ones are worse.
      if (keys.size() == 1 || !verdict.holds() ||
          (!snapshot.converged && record.status == Status::passed)) {
        adopt(record, snapshot, verdict);
        record.work = verdict.judgement.work ? verdict.judgement.work : prepared.prepared().work;
        record.cost = verdict.judgement.cost ? verdict.judgement.cost : prepared.prepared().cost;
        save(index, snapshot, outputs);
      }
    }
    if (keys.size() > 1 && point_.cases[index].implementation->repeatable) {
      convict(record, {"repeatable", 1, 0,
                       "its outputs changed between calls with one seed; it may have a race, or "
                       "state left from the previous call"});
    }
  }

  const Verdict& verdict_on(PreparedPoint& prepared, const Snapshot& snapshot,
                            const Descriptor& outputs) {
    if (!verdicts_.contains(snapshot.key()) && snapshot.arrays) {
      Verdict verdict{{}, snapshot.faults};
      if (verdict.faults.empty()) {  // poison tells the checks nothing, and might crash them
        verdict.judgement = prepared.judge(*snapshot.arrays, snapshot.converged, outputs);
      }
      verdicts_.emplace(snapshot.key(), std::move(verdict));
    }
    return verdicts_.at(snapshot.key());
  }

  static void adopt(CaseRecord& record, const Snapshot& snapshot, const Verdict& verdict) {
    const Judgement& judgement = verdict.judgement;
    record.digest = snapshot.digest;
    record.checks = judgement.checks;
    record.checks.insert(record.checks.end(), verdict.faults.begin(), verdict.faults.end());
    record.metrics = judgement.metrics;
    std::vector<std::string> failures;
    for (const Check& check : record.checks) {
      if (!check.passed()) {
        failures.push_back(explain(check));
      }
    }
    record.status = failures.empty() ? Status::passed : Status::wrong;
    record.reason = join(failures, "; ");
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

  void save(std::size_t index, const Snapshot& snapshot, const Descriptor& outputs) const {
    if (options_.save_outputs.empty() || !snapshot.arrays) {
      return;
    }
    const auto folder = options_.save_outputs / std::to_string(options_.first_case + index);
    create_directories(folder);
    Pack pack(outputs.get());
    for (const ArrayView& array : pack.map(*snapshot.arrays)) {
      sdk::write_npy(folder / (array.layout.name + ".npy"), array.layout.type, array.layout.shape,
                     array.bytes());
    }
  }

  const Bench& bench_;
  const PlannedPoint& point_;
  const PointOptions& options_;
  SizeTrend& trend_;
  std::vector<CaseProgress> progress_;
  std::vector<CaseRecord> records_;
  std::map<std::string, Verdict> verdicts_;
  std::optional<std::int64_t> round_core_;
};

}  // namespace

std::vector<CaseRecord> run_point(const Bench& bench, const PlannedPoint& point,
                                  const PointOptions& options, SizeTrend& trend) {
  return PointRun(bench, point, options, trend).run();
}

}  // namespace twinbench::harness
