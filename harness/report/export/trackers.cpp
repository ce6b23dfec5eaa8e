// A run in the formats of tools that track benchmarks.
#include <fmt/format.h>

#include "analysis/disturbance.hpp"
#include "analysis/pooling.hpp"
#include "base/digest.hpp"
#include "base/text.hpp"
#include "record/json.hpp"
#include "report/distinct_names.hpp"
#include "report/export/exports.hpp"
#include "report/labels.hpp"
#include "store/observation.hpp"

namespace twinbench::harness {
namespace {

constexpr double nanoseconds = 1e9;

struct TrackedCase {
  std::string name;
  const CaseRecord* record;
  const Timing* timing;

  [[nodiscard]] std::optional<std::pair<double, double>> interval() const {
    const Estimate& time = timing->estimate;
    return time.low && time.high && std::isfinite(*time.high - *time.low)
               ? std::optional(std::pair(*time.low * nanoseconds, *time.high * nanoseconds))
               : std::nullopt;
  }
};

std::vector<TrackedCase> tracked_cases(const RunRecord& run, TimeKind kind) {
  const std::vector<std::string> names = distinct_names(run);
  std::vector<TrackedCase> tracked;
  for (std::size_t index = 0; index < run.cases.size(); ++index) {
    const CaseRecord& record = run.cases[index];
    if (record.status == Status::passed && is_timed(record) && record.timing(kind) != nullptr) {
      tracked.push_back({names[index], &record, record.timing(kind)});
    }
  }
  return tracked;
}

/// Bencher takes at most 1,024 characters, so a longer name ends in a digest of the whole.
std::string bencher_name(const std::string& name) {
  constexpr std::size_t longest = 1024;
  if (name.size() <= longest) {
    return name;
  }
  const std::string digest = '#' + digest_bytes(std::as_bytes(std::span(name)));
  const std::string start = name.substr(0, longest - digest.size());
  return start.substr(0, find_invalid_utf8(start)) + digest;
}

}  // namespace

std::string export_gbench(const RunRecord& run, TimeKind kind) {
  const Machine machine = run.header.machines.empty() ? Machine{} : run.header.machines.front();
  Json rows = Json::array();
  std::size_t family = 0;
  for (const TrackedCase& tracked : tracked_cases(run, kind)) {
    const std::vector<double> rounds = rounds_of(*tracked.timing);
    for (std::size_t round = 0; round < rounds.size(); ++round) {
      // Readers need both times, and only the wall clock's is taken.
      Json& row = rows.emplace_back(Json{{"name", tracked.name},
                                         {"family_index", family},
                                         {"per_family_instance_index", 0},
                                         {"run_name", tracked.name},
                                         {"run_type", "iteration"},
                                         {"repetitions", rounds.size()},
                                         {"repetition_index", round},
                                         {"threads", 1},
                                         {"iterations", tracked.record->calls},
                                         {"real_time", rounds[round] * nanoseconds},
                                         {"cpu_time", rounds[round] * nanoseconds},
                                         {"time_unit", "ns"}});
      if (const auto& work = tracked.record->work;
          work && std::isfinite(work->count / rounds[round])) {
        row["items_per_second"] = work->count / rounds[round];
      }
      if (const auto kinds = flags_of_round(*tracked.record, round); !kinds.empty()) {
        row["label"] = join(kinds, " ");
      }
      if (const auto kinds = observation_of(*tracked.record).flags; !kinds.empty()) {
        row["twinbench_disturbed"] = join(kinds, " ");
      }
    }
    ++family;
  }
  const Json context{
      {"date", run.header.started},
      {"host_name", machine.host},
      {"executable", "twinbench"},
      {"num_cpus", machine.cpu.threads},
      {"mhz_per_cpu",
       std::isfinite(machine.cpu.clock_mhz) ? std::lround(machine.cpu.clock_mhz) : 0},
      {"cpu_scaling_enabled",
       !machine.cpu.governor.empty() && machine.cpu.governor != "performance"},
      {"caches", Json::array()},
      {"library_build_type", "release"},
      {"twinbench_run", run.header.id},
      {"twinbench_complete", run.header.complete},
      {"commit", run.header.commit}};
  return json_text({{"context", context}, {"benchmarks", rows}});
}

std::string export_bmf(const RunRecord& run, TimeKind kind) {
  Json::object_t all;
  for (const TrackedCase& tracked : tracked_cases(run, kind)) {
    Json latency{{"value", tracked.timing->estimate.median * nanoseconds}};
    if (const auto interval = tracked.interval()) {
      latency["lower_value"] = interval->first;
      latency["upper_value"] = interval->second;
    }
    // The format has only numbers, so a flag is a measure: how many rounds have it.
    Json measures{{"latency", latency}};
    for (const Flag& flag : tracked.record->flags) {
      const std::size_t rounds =
          flag.rounds.empty() ? rounds_of(*tracked.timing).size() : flag.rounds.size();
      measures["flagged_" + flag.kind]["value"] = rounds;
    }
    // The names are distinct, which spares the linear search of an ordered object's keys.
    all.emplace_back(bencher_name(tracked.name), std::move(measures));
  }
  return json_text(all);
}

std::string export_github(const RunRecord& run, TimeKind kind) {
  Json rows = Json::array();
  for (const TrackedCase& tracked : tracked_cases(run, kind)) {
    Json& row = rows.emplace_back(Json{{"name", tracked.name},
                                       {"unit", "ns"},
                                       {"value", tracked.timing->estimate.median * nanoseconds}});
    if (const auto interval = tracked.interval()) {
      row["range"] = fmt::format("± {:.4g}", (interval->second - interval->first) / 2);
    }
    row["extra"] = fmt::format(
        "{}, {}{}{}", full_case_label(*tracked.record),
        count_of(rounds_of(*tracked.timing).size(), "round"),
        tracked.record->flags.empty() ? "" : "; flagged " + join(flag_kinds(*tracked.record), ", "),
        run.header.complete ? "" : "; the run did not finish");
  }
  return json_text(rows);
}

}  // namespace twinbench::harness
