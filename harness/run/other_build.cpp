#include "run/other_build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"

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

}  // namespace

OtherBuild::OtherBuild(const Bench& ours, const std::filesystem::path& folder, const Spec& spec,
                       const std::vector<std::string>& only) {
  Catalog theirs = load_catalog(plugins_of_build(folder), ours.workers());
  unusable_ = theirs.unusable;
  const std::vector<Plugin> own = theirs.plugins;
  if (own.empty()) {
    throw InputError(fmt::format(
        "--against: {} has no plugin that loads; give a build folder, or a folder of plugins{}{}",
        quote(folder.string()), unusable_.empty() ? "" : "\n", join(unusable_, "\n")));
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
    both.add({plugin.name, plugin.version, plugin.build, plugin.path, {}, {}});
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

}  // namespace twinbench::harness
