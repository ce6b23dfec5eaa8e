#include "study/other_build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "measure/point_run.hpp"

namespace twinbench::harness {
namespace {

std::vector<std::filesystem::path> plugins_of_build(const std::filesystem::path& folder) {
  for (const std::filesystem::path& root : {folder, folder / "build"}) {
    if (const auto plugins = Installation{root}.plugins(); is_directory(plugins)) {
      return plugin_files(plugins);
    }
  }
  return plugin_files(folder);
}

/// Whether one is a build of the other.
bool are_counterparts(const Plugin& one, const Plugin& other) {
  return one.name == other.name ||
         std::ranges::any_of(one.implementations, [&](const Implementation& declared) {
           return std::ranges::any_of(other.implementations, [&](const Implementation& rival) {
             return declared.problem == rival.problem && declared.name == rival.name;
           });
         });
}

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

class OtherBuild {
 public:
  OtherBuild(const Bench& ours, const std::filesystem::path& folder, const Spec& spec,
             const std::vector<std::string>& only);

  [[nodiscard]] bool has(const PlannedCase& planned) const {
    return counterparts_.contains(planned.name);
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

  std::optional<Bench> both_;
  std::map<std::string, Counterpart> counterparts_;  // by the case's name
};

OtherBuild::OtherBuild(const Bench& ours, const std::filesystem::path& folder, const Spec& spec,
                       const std::vector<std::string>& only) {
  Catalog theirs = ours.load_plugins(plugins_of_build(folder));
  for (const auto& [file, message] : theirs.unusable) {
    print_message(fmt::format("twinbench: ignoring {}\n", message));
  }
  const std::vector<Plugin> own = theirs.plugins;
  if (own.empty()) {
    throw InputError(fmt::format(
        "--against: {} has no plugin that loads; give a build folder, or a folder of plugins",
        quote(folder.string())));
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
    throw InputError(fmt::format("--against: the plugins in {} refuse the spec: {}",
                                 quote(folder.string()), error.what()));
  }
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      if (planned.implementation->plugin < own.size()) {
        Counterpart& counterpart = counterparts_[planned.name] = {
            *planned.implementation, planned.settings, point.problem->revision};
        counterpart.implementation.plugin += ours.catalog().plugins.size();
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

PairedRuns run_against(const PlannedSpec& study, const std::string& folder,
                       CompareOptions compare_options, const StartProgress& start_progress) {
  const OtherBuild other(study.bench, folder, study.spec, study.choices.only);
  Plan plan = study.plan;
  raise_rounds(plan, study.choices.overrides);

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
  const std::unique_ptr<Progress> progress = start_progress(plan.case_count());
  PointOptions options;
  // The cores of a shared machine differ by more than the changes sought, and not for long.
  options.same_core = true;
  options.on_visit = std::bind_front(&Progress::visiting, progress.get());
  SizeTrend trend;
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      const std::vector<CaseRecord> pair = other.run_beside(point, planned, options, trend);
      progress->finished_point(pair);
      theirs.cases.push_back(pair[0]);
      ours.cases.push_back(pair[1]);
      ++options.point_index;
    }
  }
  compare_options.paired = true;
  Comparison comparison = compare_runs(theirs, ours, compare_options);
  comparison.added = std::move(added);
  return {std::move(ours), std::move(comparison)};
}

}  // namespace twinbench::harness
