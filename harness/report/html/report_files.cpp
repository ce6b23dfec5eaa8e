#include "report/html/report_files.hpp"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <set>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "report/charts/run_figures.hpp"
#include "report/html/history_html.hpp"
#include "report/html/report_html.hpp"
#include "report/html/side_by_side.hpp"

namespace twinbench::harness {
namespace {

/// Letters, digits and a few signs of `text`, safe in a shell and in LaTeX's \includegraphics.
std::string file_stem(const std::string& text) {
  constexpr std::size_t longest = 100;
  std::string stem;
  for (const char letter : text) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
      stem += letter;
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  stem.resize(std::min(stem.find_last_not_of('-') + 1, longest));
  return stem;
}

/// The series of these runs' specs and cases, and the imported ones, but not those of other
/// studies.
HtmlSection history_beside(std::span<const RunRecord> runs, const HistorySelection& selection) {
  History history;
  try {
    history = selection.load();
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {  // a run's JSON needs no store
    print_warning(fmt::format("the report has no history: {}", error.what()));
  }
  std::set<std::string> names;
  std::set<std::string> suites;
  for (const RunRecord& run : runs) {
    std::ranges::move(names_of(run.cases), std::inserter(names, names.end()));
    suites.insert(occasion_of(run.header).suite);
  }
  std::vector<Assessment> assessments = selection.assess(history);
  std::erase_if(assessments, [&](const Assessment& assessment) {
    const Series& series = *assessment.series;
    return !series.last->suite.empty() && !suites.contains(series.last->suite) &&
           !names.contains(series.name);
  });
  return history_section(assessments, selection.threshold);
}

}  // namespace

std::string default_report_path(std::filesystem::path store, const RunRecord& run) {
  return store.replace_filename(file_stem(run.header.id) + ".html");
}

std::string report_page(std::span<const RunRecord> runs,
                        const std::optional<HistorySelection>& history) {
  std::vector<HtmlSection> more;
  if (history) {
    more.push_back(history_beside(runs, *history));
  }
  return runs.size() == 1 ? report_html(RunAnalysis(runs[0]), more) : side_by_side_html(runs, more);
}

std::vector<std::pair<std::string, std::string>> figure_files(const RunAnalysis& analysis) {
  std::map<std::string, int> uses;
  std::vector<std::pair<std::string, std::string>> files;
  for (const Figure& figure : plan_figures(analysis)) {
    const std::string stem = file_stem(figure.name);
    const int use = ++uses[stem];
    files.emplace_back(stem + (use > 1 ? fmt::format("--{}", use) : "") + ".svg", figure.draw());
  }
  return files;
}

}  // namespace twinbench::harness
