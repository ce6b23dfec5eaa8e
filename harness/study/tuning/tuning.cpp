#include "study/tuning/tuning.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "analysis/intervals.hpp"
#include "base/errors.hpp"
#include "base/interruption.hpp"
#include "record/privacy.hpp"
#include "study/tuning/confirmation.hpp"

namespace twinbench::harness {
namespace {

using OnStep = std::function<void(const std::string&, double)>;

/// The rest of a point's time is for confirming.
constexpr double share_for_search = 0.7;

/// The end of one of `parts` equal shares of the time that is left.
Deadline share_until(Deadline end, double parts) {
  return std::chrono::steady_clock::now() +
         std::chrono::duration<double>(seconds_until(end) / parts);
}

void end_all(SearchSpace& space, Status status, const std::string& reason) {
  for (Contestant& contestant : space.contestants) {
    contestant.tried = true;
    contestant.record.status = status;
    contestant.record.reason = reason;
  }
}

void search_and_confirm(PreparedPoint& prepared, std::vector<SearchSpace*> spaces, TimeKind time,
                        Deadline end, const OnStep& on_step) {
  constexpr double quick_look = 0.05;  // of min_time
  const Measure& measure = prepared.point().measure;
  const Deadline search_end = share_until(end, 1 / share_for_search);
  // The small spaces go first, and leave what they do not need to the large ones.
  std::ranges::stable_sort(spaces, {}, &SearchSpace::size);
  for (std::size_t done = 0; done < spaces.size(); ++done) {
    search(prepared, *spaces[done], {time, quick_look * measure.min_time, measure.timeout},
           share_until(search_end, static_cast<double>(spaces.size() - done)),
           [&](const std::string& name, double fraction) {
             on_step(name, done + 1 == spaces.size() ? share_for_search * fraction : 0);
           });
  }
  confirm(prepared, spaces, {time, measure.min_time, measure.timeout}, end,
          [&](const std::string& name, double fraction) {
            on_step(name, std::lerp(share_for_search, 1, fraction));
          });
}

TunedImplementation result_of(const SearchSpace& space, TimeKind time) {
  std::vector<CaseRecord> tried;
  for (const Contestant& contestant : std::span(space.contestants).first(space.size)) {
    if (contestant.tried) {
      drop_absolute_paths(tried.emplace_back(contestant.record));
    }
  }
  return {best_settings(tried, &space.contestants[space.defaults].record, time),
          space.size - tried.size()};
}

void add_baseline_ratios(std::span<TunedImplementation> results) {
  for (const TunedImplementation& baseline : results) {
    for (TunedImplementation& other : results) {
      const BestSettings& base = baseline.best;
      // The GPU's own time is not set against a time that has a launch and a wait in it.
      const auto has_own_time = [](const BestSettings& one) {
        return one.time == TimeKind::device || one.example.device == cpu_device;
      };
      if (&other != &baseline && base.example.implementation == base.example.baseline &&
          base.has_winner && other.best.has_winner &&
          (base.time == other.best.time || (has_own_time(base) && has_own_time(other.best)))) {
        other.over_baseline = estimate_ratio(base.timing().rounds, other.best.timing().rounds);
      }
    }
  }
}

std::vector<TunedImplementation> tune_point(const Bench& bench, const PlannedPoint& point,
                                            TimeKind time, Deadline end, const OnStep& on_step) {
  time = time == TimeKind::device && !point.measure.device_time ? TimeKind::compute : time;
  std::vector<SearchSpace> spaces = search_spaces(point, bench.machine().cpu.threads);
  std::vector<SearchSpace*> runnable;
  for (SearchSpace& space : spaces) {
    if (const std::string reason =
            bench.why_unavailable(*space.contestants.front().planned.implementation);
        reason.empty()) {
      runnable.push_back(&space);
    } else {
      end_all(space, Status::skipped, reason);
    }
  }
  try {
    if (!runnable.empty()) {
      PreparedPoint prepared(bench, point);
      search_and_confirm(prepared, runnable, time, end, on_step);
    }
  } catch (const WorkerFailure& failure) {
    for (SearchSpace* space : runnable) {
      end_all(*space, Status::failed, failure.what());
    }
  }
  std::vector<TunedImplementation> results;
  results.reserve(spaces.size());
  for (const SearchSpace& space : spaces) {
    results.push_back(result_of(space, time));
  }
  add_baseline_ratios(results);
  return results;
}

}  // namespace

std::vector<TunedImplementation> tune(const PlannedSpec& study, const TuningOptions& options,
                                      const StartProgress& start_progress) {
  const Deadline end =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(options.budget);
  std::vector<const PlannedPoint*> points;
  for (const PlannedPoint& point : study.plan.points) {
    if (point.point.seed == study.spec.seeds.front()) {
      points.push_back(&point);
    }
  }
  note_interruptions();
  const std::unique_ptr<Progress> progress = start_progress(points.size());
  std::vector<TunedImplementation> results;
  for (std::size_t done = 0; done < points.size(); ++done) {
    std::vector<CaseRecord> outcomes;
    for (TunedImplementation& result :
         tune_point(study.bench, *points[done], options.time,
                    share_until(end, static_cast<double>(points.size() - done)),
                    std::bind_front(&Progress::visiting, progress.get()))) {
      outcomes.push_back(results.emplace_back(std::move(result)).best.example);
    }
    progress->finished_point(outcomes);
  }
  return results;
}

int exit_code_of(const std::vector<TunedImplementation>& results) {
  bool any_ran = false;
  bool any_lacks_winner = false;
  for (const TunedImplementation& result : results) {
    const BestSettings& best = result.best;
    const bool ran =
        best.has_winner || best.failures.empty() || best.failures.front().status != Status::skipped;
    any_ran = any_ran || ran;
    any_lacks_winner = any_lacks_winner || (ran && !best.has_winner && !best.example.tolerated);
  }
  if (!any_ran) {
    throw std::runtime_error("every case was skipped");
  }
  return any_lacks_winner ? exit_finding : exit_ok;
}

}  // namespace twinbench::harness
