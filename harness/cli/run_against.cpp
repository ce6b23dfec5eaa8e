#include "cli/run_against.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/tracking_options.hpp"
#include "report/progress.hpp"
#include "run/other_build.hpp"

namespace twinbench::harness {
namespace {

/// A spec's rounds are chosen for a study, and are mostly too few to settle a few percent.
void raise_rounds(Plan& plan, const std::vector<std::string>& overrides) {
  constexpr std::int64_t paired_rounds = 30;
  const auto sets_rounds = [](const std::string& assignment) {
    return trim(assignment.substr(0, assignment.find('='))) == "measure.rounds";
  };
  if (std::ranges::none_of(overrides, sets_rounds)) {
    for (PlannedPoint& point : plan.points) {
      point.measure.rounds = std::max(point.measure.rounds, paired_rounds);
    }
  }
}

}  // namespace

PairedRuns run_against(const CommandLine& line, const Bench& bench, const Spec& spec, Plan plan) {
  const CompareOptions compare_options{
      .threshold = threshold_option(line), .total = line.flag("total"), .paired = true};
  require_answerable(line);
  const std::string folder = *line.value("against");
  const OtherBuild other(bench, folder, spec, line.values("only"));
  for (const std::string& message : other.unusable()) {
    print_message(fmt::format("twinbench: ignoring {}\n", message));
  }
  raise_rounds(plan, line.values("set"));

  std::vector<std::string> added;
  for (PlannedPoint& point : plan.points) {
    std::erase_if(point.cases, [&](const PlannedCase& planned) {
      if (!other.has(planned) && std::ranges::count(added, planned.name) == 0) {
        added.push_back(planned.name);
      }
      return !other.has(planned);
    });
  }
  if (plan.case_count() == 0) {
    throw InputError(
        fmt::format("--against: the plugins in {} have none of this spec's cases, such as {}",
                    quote(folder), quote(added.at(0))));
  }

  RunRecord theirs;
  RunRecord ours;
  theirs.header.id = folder;
  ours.header.id = "this build";
  Progress progress(plan.case_count());
  PointOptions options;
  // The cores of a shared machine differ by more than the changes sought, and not for long.
  options.same_core = true;
  options.on_visit = [&](const std::string& name, double share) { progress.visiting(name, share); };
  SizeTrend trend;
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      const std::vector<CaseRecord> pair = other.run_beside(point, planned, options, trend);
      progress.finished_point(pair);
      theirs.cases.push_back(pair[0]);
      ours.cases.push_back(pair[1]);
      ++options.point_index;
    }
  }
  Comparison comparison = compare_runs(theirs, ours, compare_options);
  comparison.added = std::move(added);
  return {std::move(ours), std::move(comparison)};
}

}  // namespace twinbench::harness
