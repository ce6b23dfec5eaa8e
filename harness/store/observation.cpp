#include "store/observation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/disturbance.hpp"
#include "base/text.hpp"
#include "record/run_json.hpp"

namespace twinbench::harness {
namespace {

/// It leaves out the memory and the clocks, whose reported values drift on one machine.
std::string machine_kind(const RunHeader& header, std::size_t index) {
  if (index >= header.machines.size()) {
    return {};
  }
  const auto& [cpu, gpu] = std::tie(header.machines[index].cpu, header.machines[index].gpu);
  return fmt::format("{} ({}, {} threads)", cpu.model, cpu.instruction_set, cpu.threads) +
         (gpu ? fmt::format(", {} ({} SMs)", gpu->name, gpu->multiprocessors) : "");
}

/// The spec's name and file, with the options that choose among its cases.
std::string suite_of(const RunHeader& header) {
  std::vector<std::string> words;
  words.reserve(header.only.size() + header.overrides.size());
  for (const std::string& glob : header.only) {
    words.push_back(" --only " + glob);
  }
  for (const std::string& assignment : header.overrides) {
    if (!assignment.starts_with("seed=") && !assignment.starts_with("measure.")) {
      words.push_back(" --set " + assignment);
    }
  }
  std::ranges::sort(words);
  const std::string& file = header.spec_label.empty() ? header.spec_path : header.spec_label;
  return "run " + header.name + " from " + file + join(words, "") +
         (header.check_only ? " --check-only" : "") +
         (header.reproduces.empty() ? "" : " reproducing " + header.reproduces);
}

std::optional<double> usable_time(const Timing& timing) {
  const double median = timing.estimate.median;
  return median > 0 && std::isfinite(median) ? std::optional(median) : std::nullopt;
}

}  // namespace

Occasion occasion_of(const RunHeader& header) {
  return {"run " + header.id,
          parse_timestamp(header.started).value_or(0),
          header.commit,
          suite_of(header),
          machine_kind(header, 0),
          header.complete,
          header.dirty};
}

Subject subject_of(const RunHeader& header, const CaseRecord& record) {
  Subject subject{.name = record.name,
                  .machine = machine_kind(header, record.machine),
                  .method = fmt::format("method {}, revision {}{}{}", header.method,
                                        record.revision, record.conditions.empty() ? "" : ", ",
                                        format_values(record.conditions, ", ")),
                  .unit = seconds_unit};
  for (const auto& [name, value] : record.parameters) {
    std::string& label = subject.parameters[name] = format_value(value);
    const auto* path = std::get_if<std::string>(&value);
    for (const FileRecord& file : header.files) {
      label += path != nullptr && *path == file.path ? ' ' + file.hash : "";
    }
  }
  subject.marks = {{"harness compiler", header.compiler},
                   {"library", record.library},
                   {"settings", format_values(record.settings)}};
  if (record.plugin < header.plugins.size()) {
    subject.marks["compiler"] = header.plugins[record.plugin].build;
  }
  if (record.machine < header.machines.size() && header.machines[record.machine].gpu) {
    subject.marks["driver"] = header.machines[record.machine].gpu->driver;
  }
  return subject;
}

Observation observation_of(const CaseRecord& record) {
  Observation observation{.status = record.status,
                          .seed = static_cast<std::int64_t>(record.seed),
                          .tolerated = record.tolerated,
                          .reason = record.reason.substr(0, record.reason.find('\n'))};
  observation.paired = record.paired ? pairing_to_json(*record.paired) : "";
  if (record.status == Status::passed) {  // the time of a wrong answer means nothing
    observation.digest = record.digest;
    if (record.seconds) {
      observation.value = usable_time(record.seconds->compute);
      observation.total = usable_time(record.seconds->total);
      if (const Timing* device = record.timing(TimeKind::device)) {
        observation.device = usable_time(*device);
      }
      for (const Flag& flag : spoiling_flags(record)) {
        observation.flags.push_back(flag.kind);
      }
    }
  }
  return observation;
}

std::optional<std::string> conflicting_parameter(const Labels& one, const Labels& other) {
  for (const auto& [name, value] : one) {
    if (const auto found = other.find(name); found != other.end() && found->second != value) {
      return name;
    }
  }
  return std::nullopt;
}

}  // namespace twinbench::harness
