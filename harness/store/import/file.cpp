#include "store/import/file.hpp"

#include <twinbench/sdk/detail/csv_records.hpp>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "record/run_json.hpp"

namespace twinbench::harness {
namespace {

/// Why a case of a run from outside cannot join a history; empty if it can.
std::string flaw_of(const CaseRecord& record, const RunHeader& header) {
  if (record.machine >= header.machines.size()) {
    return fmt::format("machine: the run lists no machine {}", record.machine);
  }
  if (record.plugin >= header.plugins.size()) {
    return fmt::format("plugin: the run lists no plugin {}", record.plugin);
  }
  const Observation observation = observation_of(record);
  const bool timed = record.status == Status::passed && record.seconds;
  return timed && !(observation.value && observation.total)
             ? "seconds: a median must be a finite number above 0"
             : "";
}

RunRecord read_own_run(const std::string& path, const JsonOutline& outline) {
  const auto listed = outline.lists.find("cases");
  const std::vector<JsonSpan> spans =
      listed != outline.lists.end() ? listed->second : std::vector<JsonSpan>{};
  RunRecord run;
  try {
    run = run_from_json(outline.strict, path);
  } catch (const RunJsonError& error) {
    // If a case is at fault, read each on its own to find its line.
    if (std::string_view(error.key) == "cases") {
      for (const JsonSpan& span : spans) {
        case_from_json(std::string_view(outline.strict).substr(span.begin, span.end - span.begin),
                       fmt::format("{}:{}", path, span.line));
      }
    }
    throw;
  }
  if (run.header.id.empty()) {
    throw InputError(path + ": run: id: it is empty");
  }
  if (!parse_timestamp(run.header.started)) {
    throw InputError(fmt::format("{}: run: started: {} is not a time; {}", path,
                                 quote(run.header.started), timestamp_advice));
  }
  for (std::size_t index = 0; index < run.cases.size(); ++index) {
    if (const std::string flaw = flaw_of(run.cases[index], run.header); !flaw.empty()) {
      throw InputError(
          fmt::format("{}:{}: {}", path, index < spans.size() ? spans[index].line : 1, flaw));
    }
  }
  return run;
}

}  // namespace

ImportedFile read_import(const std::string& path, const ImportOptions& options) {
  std::string text;
  try {
    text = sdk::detail::without_byte_order_mark(read_input_file(path, largest_run_bytes));
  } catch (const sdk::detail::CsvFault& fault) {
    throw InputError(fmt::format("{}: {}", path, fault.what()));
  }
  if (!trim(text).starts_with('{') && !lower_case(path).ends_with(".json")) {
    return read_history_csv(path, options);
  }
  if (is_nested_too_deep(text)) {
    throw InputError(fmt::format("{}: it is nested more than {} deep", path, deepest_json));
  }
  const JsonOutline outline = outline_json(text);
  if (outline.lists.contains("benchmarks") || outline.lists.contains("context")) {
    return read_google_benchmark(path, outline, options);
  }
  if (!outline.lists.contains("format") && !outline.lists.contains("run")) {
    throw InputError(path +
                     ":1: expected an object with 'format', as a twinbench run has, or with "
                     "'benchmarks', as Google Benchmark's output has");
  }
  return {.path = path, .run = read_own_run(path, outline)};
}

std::optional<double> units_in_a_second(std::string_view unit) {
  static const std::map<std::string, double> known{
      {"s", 1},         {"sec", 1},       {"second", 1},         {"seconds", 1},
      {"ms", 1e3},      {"msec", 1e3},    {"milliseconds", 1e3}, {"us", 1e6},
      {"\u00b5s", 1e6}, {"\u03bcs", 1e6}, {"usec", 1e6},         {"microseconds", 1e6},
      {"ns", 1e9},      {"nsec", 1e9},    {"nanoseconds", 1e9}};
  const auto found = known.find(lower_case(unit.substr(0, unit.find_last_not_of('.') + 1)));
  return found != known.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace twinbench::harness
