#include "cli/report_files.hpp"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/tracking_options.hpp"
#include "report/history_html.hpp"
#include "report/report_html.hpp"
#include "report/run_figures.hpp"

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

/// The series of this run's spec and cases, and the imported ones, but not those of other studies.
HtmlSection history_beside(const RunRecord& run, const CommandLine& line,
                           const std::function<History()>& read_history) {
  const double threshold = threshold_option(line);
  History history;
  try {
    history = read_history();
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {  // a run's JSON needs no store
    print_message(fmt::format("twinbench: warning: the report has no history: {}\n", error.what()));
  }
  const std::vector<std::string> listed = names_of(run.cases);
  const std::set<std::string> names(listed.begin(), listed.end());
  const std::string suite = occasion_of(run.header).suite;
  std::vector<Assessment> assessments = assess(history, selected_acceptances(line), threshold);
  std::erase_if(assessments, [&](const Assessment& assessment) {
    const Series& series = *assessment.series;
    return !series.last->suite.empty() && series.last->suite != suite &&
           !names.contains(series.name);
  });
  return history_section(assessments, threshold);
}

}  // namespace

std::string default_report_path(const CommandLine& line, const RunRecord& run) {
  return std::filesystem::path(line.store_path())
      .replace_filename(file_stem(run.header.id) + ".html");
}

std::string report_page(const RunAnalysis& analysis, const CommandLine& line,
                        const std::function<History()>& read_history) {
  std::vector<HtmlSection> more;
  if (read_history) {
    more.push_back(history_beside(analysis.run, line, read_history));
  }
  return report_html(analysis, Installation::of_this_program().data() / "report", more);
}

std::vector<std::string> write_figures(const RunAnalysis& analysis,
                                       const std::filesystem::path& folder,
                                       const CommandLine& line) {
  std::map<std::string, int> uses;
  std::vector<std::string> paths;
  for (const Figure& figure : plan_figures(analysis)) {
    const std::string stem = file_stem(figure.name);
    const int use = ++uses[stem];
    paths.push_back(folder / (stem + (use > 1 ? fmt::format("--{}", use) : "") + ".svg"));
    line.write(paths.back(), figure.draw());
  }
  return paths;
}

}  // namespace twinbench::harness
