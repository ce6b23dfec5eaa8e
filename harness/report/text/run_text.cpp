#include "report/text/run_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <sstream>

#include "base/declarations.hpp"
#include "base/text.hpp"
#include "report/findings.hpp"
#include "report/labels.hpp"
#include "report/quantities.hpp"
#include "report/text/batch_text.hpp"
#include "report/text/findings_text.hpp"

namespace twinbench::harness {
namespace {

std::string format_heading(const RunHeader& header, const Painter& paint) {
  std::string text = paint(header.name, Style::bold) + paint(", run " + header.id);
  text += header.commit.empty() ? "" : paint(", commit " + short_commit(header));
  text += state_label(header).empty() ? "" : paint(state_note(header), Style::warning);
  for (const Machine& machine : header.machines) {
    text += '\n' + paint(hardware_of(machine), Style::dim);
  }
  return text + '\n';
}

Row case_row(const CaseRecord& record, bool is_baseline, bool show_metrics) {
  const Style style = record.status == Status::passed ? Style::plain : Style::dim;
  const auto ratio_cell = [](const Estimate& ratio) {
    return Cell{format_ratio(ratio), ratio.low > 1 ? Style::bold : Style::plain};
  };
  const Seconds* seconds = record.seconds ? &*record.seconds : nullptr;
  const Speedup* speedup = record.speedup ? &*record.speedup : nullptr;
  const double compute = seconds != nullptr ? seconds->compute.estimate.median : 0;
  const bool transfers = seconds != nullptr && seconds->total.estimate.median != compute;
  return {
      {case_label(record) + (record.other_work ? " (other work)" : "")},
      {verdict_label(record), status_style(record.status)},
      {seconds != nullptr ? format_time(seconds->compute.estimate) : "", style},
      {seconds != nullptr && record.work ? format_count(record.work->count / compute) : "", style},
      speedup != nullptr ? ratio_cell(speedup->compute) : Cell{is_baseline ? "baseline" : ""},
      {transfers ? format_time({seconds->total.estimate.median}) : "", style},
      has_total_ratio(record) ? ratio_cell(speedup->total) : Cell{},
      {seconds != nullptr && seconds->device ? format_time({seconds->device->estimate.median}) : "",
       style},
      speedup != nullptr && speedup->device ? ratio_cell(*speedup->device) : Cell{},
      {record.share ? format_share(*record.share) : ""},
      {record.joules ? format_energy(*record.joules) : ""},
      {join(flag_kinds(record), ", "), Style::warning},
      {show_metrics ? format_metrics(record.metrics, 3) : ""}};
}

/// Each case's longest kernels. The report has them all.
std::string format_kernels(std::span<const CaseRecord> cases, const Painter& paint) {
  constexpr std::size_t most_shown = 3;
  std::vector<Row> rows{{{"kernels of"},
                         {"kernel"},
                         {"time"},
                         {"launches"},
                         {"grid"},
                         {"block"},
                         {"registers"},
                         {"shared"}}};
  for (const CaseRecord& record : cases) {
    std::vector<KernelRecord> kernels = record.kernels;
    std::ranges::stable_sort(kernels, std::greater(), &KernelRecord::seconds);
    kernels.resize(std::min(kernels.size(), most_shown));
    for (const KernelRecord& kernel : kernels) {
      rows.push_back({{case_label(record)},
                      {short_kernel_name(kernel.name)},
                      {format_time({kernel.seconds})},
                      {std::to_string(kernel.launches)},
                      {format_extents(kernel.grid)},
                      {format_extents(kernel.block)},
                      {std::to_string(kernel.registers)},
                      {kernel.shared_bytes > 0 ? format_bytes(kernel.shared_bytes) : ""}});
    }
  }
  return rows.size() > 1 ? format_table(rows, paint) : "";
}

std::string format_point(std::span<const CaseRecord> cases, bool show_metrics,
                         const Painter& paint) {
  std::string unit = "work";
  std::string baseline;
  for (const CaseRecord& record : cases) {
    unit = record.work ? record.work->unit : unit;
    baseline = record.speedup ? record.speedup->baseline : baseline;
  }
  std::vector<Row> rows{{{"implementation"},
                         {"verdict"},
                         {"compute [95%]"},
                         {unit + "/s"},
                         {"speed-up"},
                         {"total"},
                         {"with transfers"},
                         {"device"},
                         {"on the device"},
                         {"limit"},
                         {"energy"},
                         {"flags"},
                         {"metrics"}}};
  std::string notes;
  for (const CaseRecord& record : cases) {
    rows.push_back(case_row(record, record.name == baseline, show_metrics));
    std::istringstream lines(record.status != Status::skipped ? record.reason : "");
    std::string lead = "  " + paint(case_label(record) + ':', status_style(record.status)) + ' ';
    for (std::string line; std::getline(lines, line); lead = "    | ") {
      notes += lead + paint(line) + '\n';
    }
  }
  const CaseRecord& first = cases.front();
  return fmt::format(
      "\n{} {}\n{}{}{}{}", paint(first.problem, Style::bold),
      paint(fmt::format("{} seed={}{}{}", point_label(first), first.seed,
                        first.conditions.empty() ? "" : " ", format_values(first.conditions, " "))),
      format_table(rows, paint), notes, format_kernels(cases, paint), format_batch(cases, paint));
}

/// Each reason once, however many cases it stopped.
std::string format_skips(const std::vector<CaseRecord>& cases, const Painter& paint) {
  std::map<std::string, std::pair<std::size_t, std::set<std::string>>> skips;
  for (const CaseRecord& record : cases) {
    if (record.status == Status::skipped) {
      ++skips[record.reason].first;
      skips[record.reason].second.insert(record.implementation);
    }
  }
  std::string text;
  for (const auto& [reason, skipped] : skips) {
    text += paint(fmt::format("Skipped {} of {}: {}", count_of(skipped.first, "case"),
                              fmt::join(skipped.second, ", "), reason)) +
            '\n';
  }
  return text;
}

}  // namespace

Style status_style(Status status) {
  if (status == Status::passed || status == Status::skipped) {
    return status == Status::passed ? Style::good : Style::dim;
  }
  return status == Status::wrong || status == Status::failed ? Style::bad : Style::warning;
}

std::string format_run(const RunRecord& run, const Painter& paint) {
  std::string text = format_heading(run.header, paint);
  for (auto first = run.cases.begin(); first != run.cases.end();) {
    const auto last = std::find_if(first, run.cases.end(), [&](const CaseRecord& record) {
      return record.point != first->point || record.problem != first->problem ||
             record.seed != first->seed || record.parameters != first->parameters;
    });
    const auto end = std::max(last, first + 1);
    text += format_point({first, end}, run.header.check_only, paint);
    first = end;
  }
  text += format_best_settings(run, paint) + format_findings(run, paint) + '\n' +
          format_skips(run.cases, paint);
  for (const std::string& sentence : summarise_flags(run)) {
    text += paint(sentence, Style::warning) + '\n';
  }
  for (const std::string& sentence : notes_on_times(run)) {
    text += paint(sentence, Style::dim) + '\n';
  }
  return text + format_statuses(run) + ".\n";
}

std::string format_summaries(const std::vector<RunSummary>& runs, const Painter& paint) {
  std::vector<Row> rows{{{"id"}, {"started"}, {"name"}, {"commit"}, {"cases"}, {"state"}}};
  for (const RunSummary& run : runs) {
    rows.push_back({{run.header.id},
                    {run.header.started},
                    {run.header.name},
                    {short_commit(run.header)},
                    {format_statuses(run.statuses)},
                    {state_label(run.header), Style::warning}});
  }
  return runs.empty() ? "No runs yet.\n" : format_table(rows, paint);
}

std::string format_audit(const std::vector<AuditResult>& results, const Painter& paint) {
  std::string text;
  for (const AuditResult& result : results) {
    text += fmt::format(
        "{} {}{}{}\n",
        paint(fmt::format("{:11}", status_name(result.status)), status_style(result.status)),
        paint(result.subject), result.reason.empty() ? "" : ": ", printable(result.reason, true));
  }
  return text;
}

}  // namespace twinbench::harness
