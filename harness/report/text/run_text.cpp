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
  Row row(11);
  row[0] = {case_label(record) + (record.other_work ? " (other work)" : "")};
  row[1] = {verdict_label(record), status_style(record.status)};
  if (record.seconds) {
    const Style style = record.status == Status::passed ? Style::plain : Style::dim;
    const Estimate& compute = record.seconds->compute.estimate;
    row[2] = {format_time(compute), style};
    row[3] = {record.work ? format_count(record.work->count / compute.median) : "", style};
    const double total = record.seconds->total.estimate.median;
    row[5] = {total != compute.median ? format_time({total}) : "", style};
  }
  row[4] = {is_baseline ? "baseline" : ""};
  if (record.speedup) {
    const auto stress = [](const Estimate& ratio) {
      return ratio.low > 1 ? Style::bold : Style::plain;
    };
    row[4] = {format_ratio(record.speedup->compute), stress(record.speedup->compute)};
    if (record.device != cpu_device) {
      row[6] = {format_ratio(record.speedup->total), stress(record.speedup->total)};
    }
  }
  row[7] = {record.share ? format_share(*record.share) : ""};
  row[8] = {record.joules ? format_energy(*record.joules) : ""};
  row[9] = {join(flag_kinds(record), ", "), Style::warning};
  row[10] = {show_metrics ? format_metrics(record.metrics, 3) : ""};
  return row;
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
      "\n{} {}\n{}{}{}", paint(first.problem, Style::bold),
      paint(fmt::format("{} seed={}{}{}", point_label(first), first.seed,
                        first.conditions.empty() ? "" : " ", format_values(first.conditions, " "))),
      format_table(rows, paint), notes, format_batch(cases, paint));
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

/// `text` in lines of at most 100 characters, unless a word is longer.
std::string wrap(const std::string& text, std::size_t indent, Style style, const Painter& paint) {
  constexpr std::size_t width = 100;
  std::string wrapped;
  for (const std::string& line : break_lines(text, width - indent)) {
    wrapped += std::string(indent, ' ') + paint(line, style) + '\n';
  }
  return wrapped;
}

std::string format_findings(const RunRecord& run, const Painter& paint) {
  constexpr std::size_t most_shown = 20;
  const std::vector<Finding> findings = make_findings(RunAnalysis(run));
  std::string text =
      findings.empty() ? "" : '\n' + paint("Is the GPU worth it?", Style::bold) + '\n';
  for (const Finding& finding : std::span(findings).first(std::min(findings.size(), most_shown))) {
    text += '\n' + paint(finding.subject, Style::bold) + '\n';
    for (const Answer& answer : finding.answers) {
      text += wrap(answer.verdict, 2, Style::plain, paint);
      for (const std::string& sentence : answer.evidence) {
        text += wrap(sentence, 4, Style::dim, paint);
      }
    }
  }
  if (findings.size() > most_shown) {
    text += fmt::format("\n`twinbench report` has {} more.\n", findings.size() - most_shown);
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
  text += format_findings(run, paint) + '\n' + format_skips(run.cases, paint);
  for (const std::string& sentence : summarise_flags(run)) {
    text += paint(sentence, Style::warning) + '\n';
  }
  if (std::ranges::any_of(run.cases,
                          [](const CaseRecord& one) { return one.speedup.has_value(); })) {
    text +=
        paint("Each baseline is the fastest CPU case that passed at its point.", Style::dim) + '\n';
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
