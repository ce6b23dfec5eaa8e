#include "cli/stored_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/shares.hpp"
#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "report/progress.hpp"
#include "run/kept_files.hpp"
#include "run/machine_limits.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

/// The latest undisturbed ones that the store has for this kind of machine, or else new ones.
std::vector<Limit> find_limits(const Bench& bench, const Store& store, LimitSource source,
                               const std::string& now) {
  std::vector<Limit> limits;
  for (const RunSummary& run :
       source == LimitSource::stored ? store.runs() : std::vector<RunSummary>{}) {
    for (const Machine& machine : run.header.machines) {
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

}  // namespace

RunRecord run_and_store(const Bench& bench, const Plan& plan, RunHeader header,
                        PointOptions options, const std::filesystem::path& store_path) {
  RunRecord run{std::move(header), {}};
  keep_small_files(plan, run.header.files);
  const Store store(store_path, true);
  store.begin_run(run.header);

  Progress progress(plan.points.size());
  options.on_visit = [&](const std::string& name, double share) { progress.visiting(name, share); };
  SizeTrend trend;
  std::vector<Limit>& limits = run.header.machines.front().limits;
  bool sought_limits = false;
  for (const PlannedPoint& point : plan.points) {
    options.first_case = run.cases.size();
    std::vector<CaseRecord> cases = run_point(bench, point, options, trend);
    progress.finished_point(cases);
    if (point.measure.limits != LimitSource::none && std::ranges::any_of(cases, awaits_share)) {
      if (!std::exchange(sought_limits, true)) {
        limits = find_limits(bench, store, point.measure.limits, run.header.started);
      }
      for (CaseRecord& record : cases) {
        record.share = share_of_limit(record, limits);
      }
    }
    store.add_cases(run.header.id, options.first_case, cases);
    std::ranges::move(cases, std::back_inserter(run.cases));
    ++options.point_index;
  }
  store.complete_run(run.header.id);
  run.header.complete = true;
  return run;
}

}  // namespace twinbench::harness
