#include "cli/stored_run.hpp"

#include <algorithm>

#include "report/progress.hpp"
#include "store/store.hpp"

namespace twinbench::harness {

RunRecord run_and_store(const Bench& bench, const Plan& plan, RunHeader header,
                        PointOptions options, const std::filesystem::path& store_path) {
  RunRecord run{std::move(header), {}};
  const Store store(store_path, true);
  store.begin_run(run.header);

  Progress progress(plan.points.size());
  options.on_visit = [&](const std::string& name, double share) { progress.visiting(name, share); };
  SizeTrend trend;
  for (const PlannedPoint& point : plan.points) {
    options.first_case = run.cases.size();
    std::vector<CaseRecord> cases = run_point(bench, point, options, trend);
    store.add_cases(run.header.id, options.first_case, cases);
    progress.finished_point(cases);
    std::ranges::move(cases, std::back_inserter(run.cases));
    ++options.point_index;
  }
  store.complete_run(run.header.id);
  run.header.complete = true;
  return run;
}

}  // namespace twinbench::harness
