#include "cli/run_outcome.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "cli/report_files.hpp"
#include "report/run_text.hpp"
#include "store/run_json.hpp"

namespace twinbench::harness {
namespace {

/// Why the run did not do its job; empty if it did.
std::string shortfall(const RunRecord& run, const std::vector<std::string>& required) {
  const auto skipped = [](const CaseRecord& record) { return record.status == Status::skipped; };
  for (const std::string& name : required) {
    const auto uses = [&](const CaseRecord& record) {
      return record.device == name || record.implementation == name;
    };
    const auto first = std::ranges::find_if(run.cases, uses);
    const auto ran = [&](const CaseRecord& record) { return uses(record) && !skipped(record); };
    if (first != run.cases.end() && std::ranges::none_of(run.cases, ran)) {
      return fmt::format("{} is required, but its cases were skipped: {}", name, first->reason);
    }
  }
  // One shard may well have only cases that cannot run here.
  return !run.header.shard && std::ranges::all_of(run.cases, skipped) ? "every case was skipped"
                                                                      : "";
}

}  // namespace

int exit_code_of(const RunRecord& run, const CommandLine& line) {
  if (const std::string reason = shortfall(run, line.values("require")); !reason.empty()) {
    throw std::runtime_error(reason);
  }
  return std::ranges::any_of(run.cases, &CaseRecord::is_finding) ? exit_finding : exit_ok;
}

void present_run(const RunRecord& run, const CommandLine& line) {
  line.answer([&](const Painter& paint) { return format_run(run, paint); },
              [&] { return run_to_json(run); });
  if (line.flag("report")) {
    const std::string path = default_report_path(line, run);
    line.write(path, report_page(RunAnalysis(run), line, [&] {
                 return load_history(line.store_path(), end_of_time, false);
               }));
    print_message("The report is " + path + '\n');
  }
}

}  // namespace twinbench::harness
