#include "study/other_build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <cmath>
#include <set>
#include "base/errors.hpp"
#include "base/text.hpp"
#include "measure/point_run.hpp"
#include "tracking/rank_intervals.hpp"

namespace twinbench::harness {
namespace {

/// Whether one is a build of the other.
bool are_counterparts(const Plugin& one, const Plugin& other) {
  return one.name == other.name ||
         std::ranges::any_of(one.implementations, [&](const Implementation& declared) {
           return std::ranges::any_of(other.implementations, [&](const Implementation& rival) {
             return declared.problem == rival.problem && declared.name == rival.name;
           });
         });
}

bool sets_rounds(const std::vector<std::string>& overrides) {
  return std::ranges::any_of(overrides, [](const std::string& assignment) {
    return trim(assignment.substr(0, assignment.find('='))) == "measure.rounds";
  });
}

/// Doubles the rounds of a pair that is unclear, as far as the budget goes.
class Extension {
 public:
  /// Each look is one more chance to be wrong, so the intervals allow for them all.
  static constexpr std::size_t most_looks = 8;

  Extension(const PairingOptions& pairing, double budget, std::size_t cases)
      : pairing_(pairing), budget_(budget), miss_(miss_for(cases * most_looks)) {}

  std::int64_t operator()(std::span<const CaseRecord> pair, double seconds) {
    const Timing* before = pair[0].timing(pairing_.compare.time);
    const Timing* after = pair[1].timing(pairing_.compare.time);
    if (++looks_ == most_looks || before == nullptr || after == nullptr ||
        pair[0].status != Status::passed || pair[1].status != Status::passed ||
        is_clear(rank_ratio({before->rounds, after->rounds, true}, miss_))) {
      return 0;
    }
    // The order of the visits is balanced over pairs of rounds.
    const double pairs = std::ceil(static_cast<double>(before->rounds.size()) / 2);
    const double share = std::min(budget_ / seconds - 1, 1.0);
    return share < 0.2 ? 0 : 2 * std::llround(pairs * share);
  }

 private:
  [[nodiscard]] bool is_clear(const Estimate& ratio) const {
    return pairing_.pivot
               ? ratio.low && (*ratio.low > *pairing_.pivot || *ratio.high < *pairing_.pivot)
               : contrast_of(ratio, pairing_.compare.threshold) != Contrast::unclear;
  }

  const PairingOptions& pairing_;
  double budget_;
  double miss_;
  std::size_t looks_ = 0;
};

class OtherBuild {
 public:
  OtherBuild(const Bench& ours, const OtherPlugins& other, const Spec& spec,
             const std::vector<std::string>& only);

  [[nodiscard]] bool has(const PlannedCase& planned) const {
    return counterparts_.contains(planned.name);
  }

  /// The place, among the other build's plugins, of the one that has this case.
  [[nodiscard]] std::size_t plugin_with(const PlannedCase& planned) const {
    return counterparts_.at(planned.name).implementation.plugin - first_plugin_;
  }

  /// The records of its case and then of ours, whose rounds were taken side by side. It has the
  /// case.
  [[nodiscard]] std::vector<CaseRecord> run_beside(const PlannedPoint& point,
                                                   const PlannedCase& planned,
                                                   const PointOptions& options,
                                                   SizeTrend& trend) const;

 private:
  struct Counterpart {
    Implementation implementation;  // with its plugin's place in `both_`
    std::vector<Argument> settings;
    std::int32_t revision = 0;
  };

  std::size_t first_plugin_;
  std::optional<Bench> both_;
  std::map<std::string, Counterpart> counterparts_;  // by the case's name
};

OtherBuild::OtherBuild(const Bench& ours, const OtherPlugins& other, const Spec& spec,
                       const std::vector<std::string>& only)
    : first_plugin_(ours.catalog().plugins.size()) {
  const std::vector<Plugin>& own = other.plugins;
  Catalog theirs{{}, {}, ours.catalog().installation};
  for (const Plugin& plugin : own) {
    theirs.add(plugin);
  }

  // Ours stand in for the plugins that it lacks, so that it can read the whole spec.
  for (const Plugin& plugin : ours.catalog().plugins) {
    if (std::ranges::none_of(own,
                             [&](const Plugin& one) { return are_counterparts(one, plugin); })) {
      theirs.add(plugin);
    }
  }
  const Bench planner = ours.with_catalog(std::move(theirs));
  Plan plan;
  try {
    plan = planner.plan(spec, only);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("the plugins of {} refuse the spec: {}", quote(other.label), error.what()));
  }
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      if (planned.implementation->plugin < own.size()) {
        Counterpart& counterpart = counterparts_[planned.name] = {
            *planned.implementation, planned.settings, point.problem->revision};
        counterpart.implementation.plugin += first_plugin_;
      }
    }
  }

  // Its plugins are listed only for their paths, so that every name still means ours.
  Catalog both = ours.catalog();
  for (const Plugin& plugin : own) {
    Plugin bare = plugin;
    bare.problems.clear();
    bare.implementations.clear();
    both.add(std::move(bare));
  }
  both_ = ours.with_catalog(std::move(both));
}

std::vector<CaseRecord> OtherBuild::run_beside(const PlannedPoint& point,
                                               const PlannedCase& planned,
                                               const PointOptions& options,
                                               SizeTrend& trend) const {
  const Counterpart& counterpart = counterparts_.at(planned.name);
  // A claim to another implementation's bits holds within a build, not across two.
  Implementation theirs = counterpart.implementation;
  Implementation ours = *planned.implementation;
  theirs.same_bits_as.clear();
  ours.same_bits_as.clear();

  // A point of just the two keeps each pair of rounds next to each other in time.
  PlannedPoint pair = point;
  pair.cases = {planned, planned};
  pair.cases[0].implementation = &theirs;
  pair.cases[0].settings = counterpart.settings;
  pair.cases[1].implementation = &ours;
  std::vector<CaseRecord> records = run_point(*both_, pair, options, trend);
  records[0].revision = counterpart.revision;
  return records;
}

}  // namespace

PairedRuns run_against(const PlannedSpec& study, const OtherPlugins& plugins,
                       const PairingOptions& pairing, const StartProgress& start_progress) {
  const OtherBuild other(study.bench, plugins, study.spec, study.choices.only);
  Plan plan = study.plan;
  // A spec's rounds are chosen for a study, and are mostly too few to settle a few percent.
  constexpr std::int64_t paired_rounds = 30;
  constexpr double usual_budget = 60;
  const bool is_fixed = sets_rounds(study.choices.overrides) && !pairing.chooses;
  const double budget = pairing.budget.value_or(is_fixed ? 0 : usual_budget);
  for (PlannedPoint& point : plan.points) {
    point.measure.rounds = std::max(point.measure.rounds, is_fixed ? 0 : paired_rounds);
    std::erase_if(point.cases, [&](const PlannedCase& planned) {
      return pairing.chooses && !pairing.chooses(point, planned);
    });
  }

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
    throw InputError(fmt::format("the plugins of {} have none of this spec's cases{}",
                                 quote(plugins.label),
                                 added.empty() ? "" : ", such as " + quote(added[0])));
  }
  std::set<std::pair<std::size_t, std::size_t>> rivals;
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      rivals.emplace(planned.implementation->plugin, other.plugin_with(planned));
    }
  }
  std::set<std::string> cautions;
  for (const auto& [own, rival] : rivals) {
    std::ranges::move(
        find_shared_code(study.bench.catalog().plugins[own], plugins.plugins[rival], plugins),
        std::inserter(cautions, cautions.end()));
  }

  RunRecord theirs;
  RunRecord ours;
  theirs.header.id = plugins.label;
  ours.header.id = "this build";
  const std::unique_ptr<Progress> progress = start_progress(plan.case_count());
  PointOptions options;
  // The cores of a shared machine differ by more than the changes sought, and not for long.
  options.are_twins = true;
  options.on_visit = std::bind_front(&Progress::visiting, progress.get());
  SizeTrend trend;
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      if (budget > 0) {
        options.more_rounds = Extension(pairing, budget, plan.case_count());
      }
      const std::vector<CaseRecord> pair = other.run_beside(point, planned, options, trend);
      progress->finished_point(pair);
      theirs.cases.push_back(pair[0]);
      ours.cases.push_back(pair[1]);
      ++options.point_index;
    }
  }
  CompareOptions compare_options = pairing.compare;
  compare_options.paired = true;
  compare_options.looks = budget > 0 ? Extension::most_looks : 1;
  Comparison comparison = compare_runs(theirs, ours, compare_options);
  comparison.added = std::move(added);
  comparison.cautions.assign(cautions.begin(), cautions.end());
  return {std::move(ours), std::move(comparison)};
}

}  // namespace twinbench::harness
