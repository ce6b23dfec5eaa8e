// A run as Markdown and LaTeX.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/data_table.hpp"
#include "report/export/exports.hpp"
#include "report/findings.hpp"
#include "report/labels.hpp"
#include "report/markup.hpp"
#include "report/settings_findings.hpp"

namespace twinbench::harness {
namespace {

using Escape = std::string (*)(std::string_view);

std::string join_escaped(std::vector<std::string> cells, Escape escape,
                         std::string_view separator) {
  std::ranges::transform(cells, cells.begin(), escape);
  return join(cells, separator);
}

std::vector<std::string> texts_of(const DataRow& row) {
  std::vector<std::string> texts(row.cells.size());
  std::ranges::transform(row.cells, texts.begin(), &Datum::text);
  return texts;
}

std::string describe_run(const RunRecord& run) {
  std::vector<std::string> parts{"Run " + run.header.id + state_note(run.header)};
  if (!run.header.commit.empty()) {
    parts.push_back("commit " + short_commit(run.header));
  }
  for (const Machine& machine : run.header.machines) {
    parts.push_back("on " + hardware_of(machine));
  }
  return fmt::format("{}: {}.", join(parts, ", "), format_statuses(run));
}

}  // namespace

std::string export_markdown(const RunRecord& run) {
  std::string text = fmt::format("# {}\n\n{}\n", escape_markdown(run.header.name),
                                 escape_markdown(describe_run(run)));
  for (const BestSettings& best : best_settings(run)) {
    const Answer answer = describe_best(best);
    text += fmt::format("\n## Best settings for {}\n\n", escape_markdown(settings_subject(best)));
    text += best.has_winner
                ? "    settings: " + printable(values_as_yaml(best.example.settings)) + "\n\n"
                : "";
    text += fmt::format("**{}** {}\n", escape_markdown(answer.verdict),
                        escape_markdown(join(answer.evidence, " ")));
  }
  std::string troubles;
  for (const CaseRecord& record : run.cases) {
    if (record.status == Status::wrong || record.status == Status::failed) {
      troubles += fmt::format("- **{}**: {}\n", verdict_label(record),
                              escape_markdown(record.name + ": " + record.reason));
    }
  }
  for (const std::string& sentence : summarise_flags(run)) {
    troubles += fmt::format("- {}\n", escape_markdown(sentence));
  }
  text += troubles.empty() ? "" : '\n' + troubles;
  for (const Finding& finding : make_findings(RunAnalysis(run))) {
    text += fmt::format("\n## {}\n\n", escape_markdown(finding.subject));
    for (const Answer& answer : finding.answers) {
      text += fmt::format("- **{}** {}\n", escape_markdown(answer.verdict),
                          escape_markdown(join(answer.evidence, " ")));
    }
  }
  const DataTable table = times_table(run, false);
  text +=
      fmt::format("\n## Cases\n\n| {} |\n|", join_escaped(table.headings, escape_markdown, " | "));
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    text += table.is_numeric(column) ? "--:|" : "---|";
  }
  for (const DataRow& row : table.rows) {
    text += fmt::format("\n| {} |", join_escaped(texts_of(row), escape_markdown, " | "));
  }
  return text + '\n';
}

std::string export_latex(const RunRecord& run) {
  DataTable table = times_table(run, false);
  // A point heads its cases on a line of its own, which keeps the table within a page's width.
  std::string columns;
  for (std::size_t column = 1; column < table.headings.size(); ++column) {
    columns += table.is_numeric(column) ? 'r' : 'l';
  }
  columns = columns.empty() ? "l" : columns;
  const auto line = [](std::vector<std::string> cells) {
    cells.erase(cells.begin());
    return join_escaped(std::move(cells), escape_latex, " & ") + " \\\\\n";
  };
  std::string text = fmt::format("% {}\n\\begin{{tabular}}{{{}}}\n\\hline\n{}",
                                 escape_latex(run.header.name + ". " + describe_run(run)), columns,
                                 line(table.headings));
  const std::string* point = nullptr;
  for (const DataRow& row : table.rows) {
    if (point == nullptr || *point != row.cells.front().text) {
      point = &row.cells.front().text;
      text += fmt::format("\\hline\n\\multicolumn{{{}}}{{l}}{{\\textbf{{{}}}}} \\\\\n",
                          columns.size(), escape_latex(*point));
    }
    text += line(texts_of(row));
  }
  return text + "\\hline\n\\end{tabular}\n";
}

}  // namespace twinbench::harness
