#include "measure/point_run.hpp"

#include <twinbench/sdk/npy.hpp>

#include <algorithm>
#include <chrono>
#include <limits>

#include "analysis/speedups.hpp"
#include "base/cores.hpp"
#include "measure/agreement.hpp"
#include "measure/case_record.hpp"
#include "measure/guards/call_times.hpp"
#include "measure/guards/guards.hpp"
#include "measure/guards/seed_use.hpp"
#include "measure/order.hpp"
#include "measure/prepared_point.hpp"
#include "measure/rounds.hpp"
#include "record/privacy.hpp"

namespace twinbench::harness {
namespace {

struct CaseProgress {
  bool active = true;
  Pace pace;
  PilotFindings pilot;
  std::vector<std::string> keys;  // of the outputs that it has given
  Rounds rounds;
};

class PointRun {
 public:
  PointRun(const Bench& bench, const PlannedPoint& point, const PointOptions& options,
           SizeTrend& trend)
      : bench_(bench), point_(point), options_(options), trend_(trend), progress_(size()) {}

  std::vector<CaseRecord> run() {
    std::vector<const PlannedCase*> runnable;
    for (std::size_t index = 0; index < size(); ++index) {
      start_record(index);
      if (progress_[index].active) {
        runnable.push_back(&point_.cases[index]);
      }
    }
    try {
      if (!runnable.empty()) {
        bench_.compile_ahead(runnable);
        PreparedPoint prepared(bench_, point_);
        visit_all(prepared);
      }
    } catch (const WorkerFailure& failure) {
      for (std::size_t index = 0; index < size(); ++index) {
        stop(index, Status::failed, failure.what(), failure.cause());
      }
    }
    for (std::size_t index = 0; index < size(); ++index) {
      if (progress_[index].active) {
        summarise(index);
      }
      drop_absolute_paths(records_[index]);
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
    CaseRecord& record = records_.emplace_back(blank_record(point_, planned));
    record.machine = options_.machine;
    record.point = options_.point_index;
    if (const std::string reason = bench_.why_unavailable(implementation); !reason.empty()) {
      stop(index, Status::skipped, reason);
    } else if (const std::optional<std::string> slow = trend_.too_slow(point_, planned)) {
      stop(index, Status::skipped, *slow);
    }
  }

  void stop(std::size_t index, Status status, const std::string& reason,
            Cause cause = Cause::error) {
    if (std::exchange(progress_[index].active, false)) {
      records_[index].status = status;
      records_[index].cause = status == Status::failed ? cause : Cause::none;
      records_[index].reason = reason;
    }
  }

  void summarise(std::size_t index) {
    CaseRecord& record = records_[index];
    progress_[index].rounds.summarise(point_.measure, record);
    // A command may return memory that the system has yet to fill, as NumPy's zeros are.
    const bool writes_outputs = point_.cases[index].implementation->command.empty();
    const std::size_t written = writes_outputs ? progress_[index].pilot.output_bytes : 0;
    if (const auto fault = find_unreachable_time(record, written, bench_.machine())) {
      convict(record, *fault);
    }
  }

  [[nodiscard]] bool has_rounds() const { return !options_.check_only && !options_.one_visit; }

  /// Whether a case is still running, and nothing has shown it to be wrong.
  [[nodiscard]] bool is_sound(std::size_t index) const {
    return progress_[index].active && records_[index].status != Status::wrong;
  }

  void visit_all(PreparedPoint& prepared) {
    const VisitMode timed_start =
        options_.one_visit ? VisitMode::pilot_and_round : VisitMode::pilot;
    for (std::size_t index = 0; index < size(); ++index) {
      const VisitMode mode = options_.check_only ? VisitMode::once : timed_start;
      if (const std::optional<Visit> visit = visit_case(prepared, index, mode)) {
        take_pilot(index, *visit);
        if (mode == VisitMode::pilot_and_round) {
          progress_[index].rounds.put(0, *visit);
        }
      }
    }
    if (!has_rounds()) {
      return;
    }
    guard_all(prepared);
    if (options_.are_twins) {
      share_pace();
    }
    const auto start = std::chrono::steady_clock::now();
    std::int64_t done = 0;
    for (; needs_round(done, start); ++done) {
      keep_round(done, take_round(prepared, done));
    }
    retake_flagged_rounds(prepared, done, start);
    while (const std::int64_t more = rounds_to_add(start)) {
      for (const std::int64_t end = done + more; done < end; ++done) {
        keep_round(done, take_round(prepared, done));
      }
    }
  }

  [[nodiscard]] std::int64_t rounds_to_add(std::chrono::steady_clock::time_point start) const {
    if (!options_.more_rounds || !std::ranges::all_of(progress_, &CaseProgress::active)) {
      return 0;
    }
    std::vector<CaseRecord> so_far = records_;
    for (std::size_t index = 0; index < size(); ++index) {
      progress_[index].rounds.summarise(point_.measure, so_far[index]);
    }
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    return options_.more_rounds(so_far, spent.count());
  }

  /// On a busy machine a longer run of calls is more often interrupted, so two pilots that differed
  /// by chance would make one side slower in every round.
  void share_pace() {
    Pace shortest = progress_[0].pace;
    for (const CaseProgress& progress : progress_) {
      shortest = progress.pace.compute_calls < shortest.compute_calls ? progress.pace : shortest;
    }
    for (CaseProgress& progress : progress_) {
      progress.pace = shortest;
    }
  }

  /// Runs `work` for a case, which fails if a worker does.
  void attempt(std::size_t index, const std::function<void()>& work) {
    try {
      work();
    } catch (const WorkerFailure& failure) {
      stop(index, Status::failed, failure.what(), failure.cause());
      if (failure.cause() == Cause::timeout) {
        trend_.record(point_, point_.cases[index], std::numeric_limits<double>::infinity());
      }
    }
  }

  void guard_all(PreparedPoint& prepared) {
    std::optional<Challenge> challenge;
    std::vector<PlannedCase> followers;
    std::vector<std::size_t> suspects;
    for (std::size_t index = 0; index < size(); ++index) {
      if (!is_sound(index)) {
        continue;
      }
      show_progress(index);
      challenge = challenge ? challenge : prepare_challenge(prepared);
      attempt(index, [&] {
        const GuardFindings found =
            guard_case(prepared, point_.cases[index], progress_[index].pilot, *challenge);
        if (found.flag) {
          records_[index].flags.push_back(*found.flag);
        }
        if (found.fault) {
          convict(records_[index], *found.fault);
        } else if (!found.follows_seed) {
          suspects.push_back(index);
        } else if (records_[index].status == Status::passed) {
          followers.push_back(point_.cases[index]);
        }
      });
    }
    SeedGuard seed_guard(prepared, std::move(followers));
    for (const std::size_t index : suspects) {
      attempt(index, [&] {
        if (const std::optional<Check> fault = seed_guard.examine(point_.cases[index])) {
          convict(records_[index], *fault);
        }
      });
    }
  }

  /// What each case gave in one round; nothing for one that has stopped.
  using Round = std::vector<std::optional<Visit>>;

  Round take_round(PreparedPoint& prepared, std::int64_t number) {
    if (options_.are_twins) {
      round_core_ = current_core();  // which is free, since this process sleeps during a visit
    }
    Round round(size());
    const std::uint64_t shuffle = point_.point.seed + options_.point_index;
    for (const std::size_t index : round_order(size(), number, shuffle)) {
      round[index] = visit_case(prepared, index, VisitMode::round);
    }
    return round;
  }

  void keep_round(std::int64_t number, Round round) {
    for (std::size_t index = 0; index < size(); ++index) {
      if (round[index]) {
        progress_[index].rounds.put(number, std::move(*round[index]));
      }
    }
  }

  /// A round is retaken for all its cases, so that they stay paired, and the new one replaces the
  /// old only if nothing disturbed it. A machine that stays busy is soon given up on.
  void retake_flagged_rounds(PreparedPoint& prepared, std::int64_t rounds,
                             std::chrono::steady_clock::time_point start) {
    constexpr int most_failures_in_a_row = 3;
    const auto any_sound_case = [&](const std::function<bool(std::size_t)>& holds) {
      bool found = false;
      for (std::size_t index = 0; index < size(); ++index) {
        found = found || (is_sound(index) && holds(index));
      }
      return found;
    };
    const auto is_over_budget = [&] {
      const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
      return point_.measure.time_budget > 0 && spent.count() > point_.measure.time_budget;
    };
    int failures = 0;
    std::int64_t retakes_left = rounds + most_failures_in_a_row;
    for (std::int64_t number = 0; number < rounds; ++number) {
      while (
          any_sound_case([&](auto index) { return progress_[index].rounds.is_flagged(number); })) {
        if (failures == most_failures_in_a_row || retakes_left-- == 0 || is_over_budget()) {
          return;
        }
        Round round = take_round(prepared, number);
        if (any_sound_case([&](auto index) { return !round[index].value().flags.empty(); })) {
          ++failures;
        } else {
          failures = 0;
          keep_round(number, std::move(round));
        }
      }
    }
  }

  [[nodiscard]] bool needs_round(std::int64_t done,
                                 std::chrono::steady_clock::time_point start) const {
    const Measure& measure = point_.measure;
    double imprecision = 0;
    for (std::size_t index = 0; index < size() && measure.precision > 0; ++index) {
      if (is_sound(index)) {
        imprecision = std::max(imprecision, progress_[index].rounds.imprecision());
      }
    }
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    return std::ranges::any_of(progress_, &CaseProgress::active) &&
           wants_another_round(measure, done, spent.count(), imprecision);
  }

  void show_progress(std::size_t index) {
    // Each case has a pilot and its guards, besides its rounds.
    const auto visits =
        static_cast<double>((has_rounds() ? point_.measure.rounds + 2 : 1) * size());
    if (options_.on_visit) {
      options_.on_visit(records_[index].name, std::min(visits_done_++ / visits, 1.0));
    }
  }

  std::optional<Visit> visit_case(PreparedPoint& prepared, std::size_t index, VisitMode mode) {
    const CaseProgress& progress = progress_[index];
    if (!progress.active) {
      return std::nullopt;
    }
    show_progress(index);
    const Descriptor outputs = memory_file();
    Visit visit;
    attempt(index, [&] {
      VisitTask task = prepared.task_for(point_.cases[index], mode);
      task.pace = progress.pace;
      task.first_core = round_core_;
      task.wants_arrays = records_[index].status != Status::wrong;
      task.known_keys = options_.save_outputs.empty() ? prepared.judged_keys() : progress.keys;
      visit = prepared.visit(task, outputs);
      if (visit.declined) {
        stop(index, mode == VisitMode::round ? Status::failed : Status::skipped, *visit.declined);
      }
      for (const Snapshot& snapshot : visit.snapshots) {
        take_snapshot(prepared, index, snapshot, outputs);
      }
    });
    return progress.active ? std::optional(visit) : std::nullopt;
  }

  void take_pilot(std::size_t index, const Visit& visit) {
    CaseRecord& record = records_[index];
    for (const Check& fault : visit.faults) {
      convict(record, fault);
    }
    progress_[index].pace = visit.pace;
    progress_[index].pilot = {record.digest, visit.compute_seconds, visit.snapshots.at(0).bytes,
                              visit.own_transfers};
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
      const Verdict& verdict = prepared.verdict_on(snapshot, outputs);
      // The record shows a case's first outputs, unless later ones are worse.
      if (keys.size() == 1 || !verdict.failures().empty() ||
          (!snapshot.converged && record.status == Status::passed)) {
        adopt(record, snapshot, verdict);
        record.work = verdict.judgement.work ? verdict.judgement.work : prepared.prepared().work;
        record.cost = verdict.judgement.cost ? verdict.judgement.cost : prepared.prepared().cost;
        save(index, snapshot, outputs);
      }
    }
    if (keys.size() > 1 && point_.cases[index].implementation->repeatable) {
      convict(record, unrepeatable_outputs());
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
  double visits_done_ = 0;
  std::optional<std::int64_t> round_core_;
};

}  // namespace

std::vector<CaseRecord> run_point(const Bench& bench, const PlannedPoint& point,
                                  const PointOptions& options, SizeTrend& trend) {
  return PointRun(bench, point, options, trend).run();
}

}  // namespace twinbench::harness
