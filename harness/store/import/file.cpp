#include "store/import/file.hpp"

#include <twinbench/sdk/detail/csv_records.hpp>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "record/json_outline.hpp"
#include "record/run_json.hpp"
#include "store/import/tool_file.hpp"
#include "store/journal.hpp"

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

ImportedFile read_own_run(const std::string& path, const JsonOutline& outline) {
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
  std::vector<std::string> texts;
  texts.reserve(spans.size());
  for (const JsonSpan& span : spans) {
    texts.push_back(
        without_spaces(std::string_view(outline.strict).substr(span.begin, span.end - span.begin)));
  }
  texts.resize(texts.size() == run.cases.size() ? texts.size() : 0);
  return {.path = path, .run = std::move(run), .case_texts = std::move(texts)};
}

}  // namespace

ImportedFile read_import(const std::string& path, const ImportOptions& options) {
  if (path.ends_with(journal_extension) && std::filesystem::exists(path)) {
    const std::optional<RunRecord> run = read_journal(path);
    if (!run) {
      throw InputError(path + " holds no run");
    }
    return read_own_run(path, outline_json(run_to_json(*run)));
  }
  std::string text;
  try {
    text = sdk::detail::without_byte_order_mark(read_input_file(path, largest_run_bytes));
  } catch (const sdk::detail::CsvFault& fault) {
    throw InputError(fmt::format("{}: {}", path, fault.what()));
  }
  if (!trim(text).starts_with('{') && !lower_case(path).ends_with(".json")) {
    return read_history_csv(path, text, options);
  }
  if (is_nested_too_deep(text)) {
    throw InputError(fmt::format("{}: it is nested more than {} deep", path, deepest_json));
  }
  const JsonOutline outline = outline_json(text);
  const auto has = [&](const char* key) { return outline.lists.contains(key); };
  if (has("format") || has("run")) {
    return read_own_run(path, outline);
  }
  ToolReader* reader = nullptr;
  if (has("benchmarks") && has("devices")) {
    reader = read_nvbench;
  } else if (has("benchmarks") && has("machine_info")) {
    reader = read_pytest_benchmark;
  } else if (has("context")) {
    reader = read_google_benchmark;
  } else if (has("results")) {
    reader = read_hyperfine;
  } else {
    throw InputError(fmt::format("{}:1: it is of no known kind; {}", path, importable_kinds));
  }
  return ToolFile(path, outline, options).read(reader);
}

}  // namespace twinbench::harness
