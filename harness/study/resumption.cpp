#include "study/resumption.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "store/store.hpp"
#include "study/planned_spec.hpp"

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

/// The spec's latest run; of that shard, if there is such a run.
RunRecord latest_run_of_spec(const std::string& spec_path, const std::optional<Shard>& shard,
                             const std::filesystem::path& store_path) {
  const Spec spec = read_spec(spec_path);
  if (std::filesystem::exists(store_path)) {
    const Store store(store_path, false);
    std::string latest;
    std::string of_shard;
    for (const RunHeader& header : store.headers()) {
      if (header.reproduces.empty() && is_run_of(header, spec)) {
        latest = header.id;
        const bool same_shard = shard && header.shard && shard->index == header.shard->index &&
                                shard->count == header.shard->count;
        of_shard = same_shard ? header.id : of_shard;
      }
    }
    if (!latest.empty()) {
      return store.load(of_shard.empty() ? latest : of_shard);
    }
  }
  throw InputError(fmt::format("there is no run to resume: {} has none of {}", store_path.string(),
                               quote(spec_path)));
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
  return !cases.empty() && std::ranges::none_of(cases, &CaseRecord::was_killed);
}

void recall_trend(const PlannedPoint& point, std::span<const CaseRecord> cases, SizeTrend& trend) {
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const CaseRecord& record = cases[index];
    if (record.seconds) {
      trend.record(point, point.cases[index], record.seconds->total.estimate.median);
    } else if (record.cause == Cause::timeout) {
      trend.record(point, point.cases[index], HUGE_VAL);
    }
  }
}

RunRecord find_run_to_resume(const std::string& name, const std::string& spec_path,
                             const std::optional<Shard>& shard,
                             const std::filesystem::path& store) {
  RunRecord run = name == "latest" || name.empty() ? latest_run_of_spec(spec_path, shard, store)
                                                   : find_run(name, store);
  if (run.header.join) {
    throw InputError(
        fmt::format("run {} was joined from shards; {}", run.header.id,
                    run.header.join->submission.empty()
                        ? "run or resume those that are missing with --shard, and import them"
                        : "go on with `twinbench submit --resume`"));
  }
  if (!run.header.reproduces.empty()) {
    throw InputError(fmt::format(
        "run {} repeats another, and cannot be resumed; reproduce that again", run.header.id));
  }
  return run;
}

}  // namespace twinbench::harness
