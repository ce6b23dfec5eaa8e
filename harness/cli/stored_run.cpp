#include "cli/stored_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/shares.hpp"
#include "base/errors.hpp"
#include "base/interruption.hpp"
#include "cli/command_line.hpp"
#include "report/progress.hpp"
#include "run/machine_limits.hpp"
#include "run/resumption.hpp"
#include "run/shards.hpp"
#include "store/shard_join.hpp"

namespace twinbench::harness {
namespace {

/// The latest undisturbed ones that the store has for this kind of machine, or else new ones.
std::vector<Limit> find_limits(const Bench& bench, const Ledger& ledger, LimitSource source,
                               const std::string& now) {
  std::vector<Limit> limits;
  for (const RunHeader& run :
       source == LimitSource::stored ? ledger.earlier_runs() : std::vector<RunHeader>{}) {
    for (const Machine& machine : run.machines) {
      if (!machine.limits.empty() && std::ranges::none_of(machine.limits, &Limit::disturbed) &&
          has_same_limits(machine, bench.machine())) {
        limits = machine.limits;
      }
    }
  }
  if (!limits.empty()) {
    return limits;
  }
  print_message("Measuring this machine's limits.\n");
  try {
    return measure_limits(bench, now);
  } catch (const InputError& error) {
    print_message(fmt::format("twinbench: warning: no limits: {}\n", error.what()));
    return {};
  }
}

bool awaits_share(const CaseRecord& record) {
  return record.cost && record.seconds && record.status == Status::passed;
}

/// What the run has of the point whose first case is at `first`.
std::span<const CaseRecord> cases_at(const RunRecord& run, std::size_t first,
                                     const PlannedPoint& point) {
  const auto rest = std::span(run.cases).subspan(std::min(first, run.cases.size()));
  return rest.first(std::min(rest.size(), point.cases.size()));
}

}  // namespace

void open_run(const Bench& bench, RunRecord& run, const Ledger& ledger) {
  note_interruptions();
  enter_machine(run.header.machines, bench.recorded_machine());
  ledger.put_header(run.header);
}

std::size_t count_finished_points(const Plan& plan, const RunRecord& run) {
  std::size_t finished = 0;
  std::size_t first = 0;
  for (const std::size_t place : points_of(plan, run.header.shard)) {
    const PlannedPoint& point = plan.points[place];
    finished += is_finished(point, cases_at(run, first, point)) ? 1 : 0;
    first += point.cases.size();
  }
  return finished;
}

void complete_run(const Bench& bench, const Plan& plan, const std::vector<PluginRecord>& plugins,
                  RunRecord& run, PointOptions options, const Ledger& ledger) {
  const std::vector<std::size_t> places = points_of(plan, run.header.shard);
  Progress progress(places.size());
  options.on_visit = [&](const std::string& name, double share) { progress.visiting(name, share); };
  options.machine = enter_machine(run.header.machines, bench.recorded_machine());
  std::vector<Limit>& limits = run.header.machines[options.machine].limits;
  bool sought_limits = !limits.empty();
  SizeTrend trend;
  std::size_t end = 0;
  for (const std::size_t place : places) {
    const PlannedPoint& point = plan.points[place];
    const std::size_t first = std::exchange(end, end + point.cases.size());
    const std::span<const CaseRecord> earlier = cases_at(run, first, point);
    if (is_finished(point, earlier)) {
      recall_trend(point, earlier, trend);
      progress.skip_point();
      continue;
    }
    options.point_index = place;
    options.first_case = first;
    std::vector<CaseRecord> cases = run_point(bench, point, options, trend);
    for (CaseRecord& record : cases) {
      record.plugin = enter_plugin(run.header.plugins, plugins.at(record.plugin));
    }
    if (point.measure.limits != LimitSource::none && std::ranges::any_of(cases, awaits_share)) {
      if (!std::exchange(sought_limits, true)) {
        limits = find_limits(bench, ledger, point.measure.limits, run.header.started);
        ledger.put_header(run.header);
      }
      for (CaseRecord& record : cases) {
        record.share = share_of_limit(record, limits);
      }
    }
    ledger.put_cases(run.header.id, first, cases, !earlier.empty());
    progress.finished_point(cases);
    run.cases.resize(std::max(run.cases.size(), end));
    std::ranges::move(cases, run.cases.begin() + static_cast<std::ptrdiff_t>(first));
  }
  run.header.complete = true;
  ledger.put_header(run.header);
}

}  // namespace twinbench::harness
