#include "run/resumption.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::set<std::size_t> plugins_used(const Plan& plan) {
  std::set<std::size_t> used;
  for (const PlannedPoint& point : plan.points) {
    used.insert(point.problem->plugin);
    for (const PlannedCase& planned : point.cases) {
      used.insert(planned.implementation->plugin);
    }
  }
  return used;
}

std::string shard_text(const RunHeader& header) {
  return header.shard ? fmt::format("{}/{}", header.shard->index, header.shard->count) : "";
}

}  // namespace

std::vector<std::string> study_changes(const RunHeader& earlier, const RunHeader& now,
                                       const Plan& plan) {
  std::vector<std::string> changes;
  const auto require = [&](bool same, const std::string& what) {
    if (!same) {
      changes.push_back(what);
    }
  };
  require(earlier.spec == now.spec, "the spec");
  require(earlier.overrides == now.overrides, "--set");
  require(earlier.only == now.only, "--only");
  require(earlier.check_only == now.check_only, "--check-only");
  require(shard_text(earlier) == shard_text(now), "--shard");
  require(earlier.method == now.method, "the measuring method");
  for (const FileRecord& file : now.files) {
    const auto known = std::ranges::find(earlier.files, file.path, &FileRecord::path);
    require(known == earlier.files.end() || known->hash == file.hash,
            "the file " + quote(file.path));
  }
  for (const std::size_t index : plugins_used(plan)) {
    const PluginRecord& plugin = now.plugins.at(index);
    require(std::ranges::count(earlier.plugins, plugin.hash, &PluginRecord::hash) > 0,
            "the plugin " + quote(plugin.name));
  }
  return changes;
}

void require_same_study(const RunHeader& earlier, const RunHeader& now, const Plan& plan) {
  if (const std::vector<std::string> changes = study_changes(earlier, now, plan);
      !changes.empty()) {
    throw InputError(fmt::format(
        "run {} cannot be resumed, since this has changed: {}. Undo that, or start a new run",
        earlier.id, join(changes, ", ")));
  }
}

bool is_finished(const PlannedPoint& point, std::span<const CaseRecord> cases) {
  const auto matches = [&](const PlannedCase& planned, const CaseRecord& record) {
    return planned.name == record.name && point.point.seed == record.seed;
  };
  if (!cases.empty() && !std::ranges::equal(point.cases, cases, matches)) {
    throw InputError(fmt::format("the run cannot be resumed: it has {} where its spec now gives {}",
                                 quote(cases.front().name), quote(point.cases.front().name)));
  }
  return !cases.empty() && std::ranges::none_of(cases, tells_of_a_kill, &CaseRecord::reason);
}

void recall_trend(const PlannedPoint& point, std::span<const CaseRecord> cases, SizeTrend& trend) {
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const CaseRecord& record = cases[index];
    if (record.seconds) {
      trend.record(point, point.cases[index], record.seconds->total.estimate.median);
    } else if (record.status == Status::failed && record.reason.starts_with("timed out")) {
      trend.record(point, point.cases[index], HUGE_VAL);
    }
  }
}

}  // namespace twinbench::harness
