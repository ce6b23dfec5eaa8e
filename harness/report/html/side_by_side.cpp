#include "report/html/side_by_side.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>

#include "base/text.hpp"
#include "report/charts/row_charts.hpp"
#include "report/html/page.hpp"
#include "report/html/provenance_html.hpp"
#include "report/html/report_html.hpp"
#include "report/labels.hpp"
#include "report/quantities.hpp"
#include "store/observation.hpp"

namespace twinbench::harness {
namespace {

/// One run's result for a case.
struct Entrant {
  const CaseRecord* record = nullptr;
  const PooledCase* pooled = nullptr;  ///< if it passed and was timed
};

struct CaseRow {
  std::string name;
  std::vector<Entrant> entrants;  ///< one for each run
};

std::string row_name(const CaseRecord& record) {
  return record.name + (record.conditions.empty() ? "" : ' ' + format_values(record.conditions));
}

std::vector<CaseRow> match_cases(const std::deque<RunAnalysis>& analyses) {
  std::vector<CaseRow> rows;
  std::map<std::string, std::size_t> places;
  for (std::size_t run = 0; run < analyses.size(); ++run) {
    for (const CaseRecord& record : analyses[run].run.cases) {
      const auto [place, fresh] = places.try_emplace(row_name(record), rows.size());
      if (fresh) {
        rows.push_back({place->first, std::vector<Entrant>(analyses.size())});
      }
      const CaseRecord*& kept = rows[place->second].entrants[run].record;
      kept = kept == nullptr || kept->status == Status::passed ? &record : kept;
    }
    for (const PooledPoint& point : analyses[run].points) {
      for (const PooledCase& pooled : point.cases) {
        Entrant& entrant = rows[places.at(row_name(pooled.first()))].entrants[run];
        entrant.pooled = entrant.record->status == Status::passed ? &pooled : nullptr;
      }
    }
  }
  return rows;
}

/// A number, and what tells the run from the others: its hardware, or else its commit or its time.
std::vector<std::string> label_runs(std::span<const RunRecord> runs) {
  const auto gpu = [](const RunHeader& run) {
    return !run.machines.empty() && run.machines[0].gpu ? run.machines[0].gpu->name : "no GPU";
  };
  const auto cpu = [](const RunHeader& run) {
    return run.machines.empty() ? "" : run.machines[0].cpu.model;
  };
  const auto threads = [](const RunHeader& run) {
    return run.machines.empty() ? "" : count_of(run.machines[0].cpu.threads, "thread");
  };
  const std::vector<std::function<std::string(const RunHeader&)>> traits{gpu, cpu, threads,
                                                                         short_commit};
  const auto differs = std::ranges::find_if(traits, [&](const auto& trait) {
    return std::ranges::any_of(
        runs, [&](const RunRecord& run) { return trait(run.header) != trait(runs[0].header); });
  });
  std::vector<std::string> labels;
  for (const RunRecord& run : runs) {
    labels.push_back(
        fmt::format("{}. {}", labels.size() + 1,
                    differs != traits.end() ? (*differs)(run.header) : run.header.started));
  }
  return labels;
}

/// Whether two records of one name answer one question.
bool are_alike(const RunHeader& one_run, const CaseRecord& one, const RunHeader& other_run,
               const CaseRecord& other) {
  const Subject first = subject_of(one_run, one);
  const Subject second = subject_of(other_run, other);
  return first.method == second.method &&
         !conflicting_parameter(first.parameters, second.parameters);
}

DataTable times_of_runs(std::span<const RunRecord> runs, const std::vector<std::string>& labels,
                        const std::vector<CaseRow>& rows) {
  DataTable table{{"case"}};
  std::ranges::copy(labels, std::back_inserter(table.headings));
  for (std::size_t run = 1; run < runs.size(); ++run) {
    table.headings.push_back(fmt::format("{} against 1", run + 1));
  }
  for (const auto& [name, entrants] : rows) {
    DataRow& row = table.rows.emplace_back(DataRow{{{name}}, Status::passed});
    for (const auto& [record, pooled] : entrants) {
      row.cells.push_back(pooled != nullptr
                              ? Datum{format_time(pooled->compute), pooled->compute.median}
                              : Datum{record != nullptr ? verdict_label(*record) : ""});
      row.status = record != nullptr && record->is_finding() ? record->status : row.status;
    }
    for (std::size_t run = 1; run < runs.size(); ++run) {
      Datum& cell = row.cells.emplace_back();
      if (const Entrant& own = entrants[run];
          own.pooled != nullptr && entrants[0].pooled != nullptr) {
        const double ratio = entrants[0].pooled->compute.median / own.pooled->compute.median;
        cell = are_alike(runs[0].header, *entrants[0].record, runs[run].header, *own.record)
                   ? Datum{format_ratio({ratio}), ratio}
                   : Datum{"other work"};
      }
    }
  }
  return table;
}

std::string charts_of_runs(const std::vector<std::string>& labels, std::vector<CaseRow> rows) {
  std::erase_if(rows, [](const CaseRow& row) {
    return std::ranges::count(row.entrants, nullptr, &Entrant::pooled) + 2 >
           std::ssize(row.entrants);
  });
  const auto draw = [&](std::size_t index) {
    std::vector<TimeRow> dots;
    for (std::size_t run = 0; run < labels.size(); ++run) {
      if (const PooledCase* pooled = rows[index].entrants[run].pooled) {
        dots.push_back({labels[run], run, pooled->compute});
      }
    }
    return draw_times("Time for one call", rows[index].name, dots);
  };
  return excerpt(rows.size(), "chart", R"(div class="charts")", draw).html;
}

}  // namespace

std::string side_by_side_html(std::span<const RunRecord> runs,
                              const std::vector<HtmlSection>& more) {
  const std::vector<std::string> labels = label_runs(runs);
  std::deque<RunAnalysis> analyses;
  DataTable machines{{"run", "hardware", "study", "started", "commit", "cases"}};
  std::vector<std::string> names;
  std::string findings;
  std::string provenance;
  for (const RunRecord& run : runs) {
    const RunHeader& header = run.header;
    const std::string& label = labels[analyses.size()];
    machines.rows.push_back({{{label},
                              {header.machines.empty() ? "" : hardware_of(header.machines[0])},
                              {header.name + state_note(header)},
                              {header.started},
                              {short_commit(header)},
                              {format_statuses(run)}}});
    findings += html_text("h3", label) + findings_html(analyses.emplace_back(run));
    provenance += html_folded(label, provenance_html(run));
    if (std::ranges::count(names, header.name) == 0) {
      names.push_back(header.name);
    }
  }
  machines.drop_empty_columns();
  const std::vector<CaseRow> rows = match_cases(analyses);
  std::vector<HtmlSection> sections{
      {"side-by-side", "Side by side",
       html_table(machines, "runs-table") +
           html_text(
               R"(p class="note")",
               "Times are for one call without transfers, with 95% intervals. A ratio above 1 "
               "means faster than run 1. It has no interval, since the runs were not paired.") +
           html_table(times_of_runs(runs, labels, rows), "side-by-side-table") +
           charts_of_runs(labels, rows)},
      {"findings", "Findings", findings}};
  sections.insert(sections.end(), more.begin(), more.end());
  sections.push_back({"provenance", "Provenance", provenance});
  return html_page(join(names, ", "), {count_of(runs.size(), "run")}, sections);
}

}  // namespace twinbench::harness
