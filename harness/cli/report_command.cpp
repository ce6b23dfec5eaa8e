#include <fmt/format.h>

#include <cctype>
#include <set>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/tracking_options.hpp"
#include "report/findings_json.hpp"
#include "report/history_html.hpp"
#include "report/report_html.hpp"
#include "report/run_figures.hpp"
#include "store/store.hpp"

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

std::vector<std::string> write_figures(const RunAnalysis& analysis,
                                       const std::filesystem::path& folder) {
  std::map<std::string, int> uses;
  std::vector<std::string> paths;
  for (const Figure& figure : plan_figures(analysis)) {
    const std::string stem = file_stem(figure.name);
    const int use = ++uses[stem];
    paths.push_back(folder / (stem + (use > 1 ? fmt::format("--{}", use) : "") + ".svg"));
    write_file(paths.back(), figure.draw());
  }
  return paths;
}

/// The series of this run's spec and cases, and the imported ones, but not those of other studies.
std::vector<HtmlSection> history_beside(const RunRecord& run, const CommandLine& line) {
  const double threshold = threshold_option(line);
  History history;
  try {
    history = selected_history(line);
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
  return {history_section(assessments, threshold)};
}

/// A store may hold only other tools' values, and then the report is of those alone.
RunRecord run_to_report(const CommandLine& line) {
  try {
    return line.find_run(line.operand());
  } catch (const InputError&) {
    if (!line.operand().empty() || !std::filesystem::exists(line.store_path()) ||
        !Store(line.store_path(), false).runs().empty() || selected_history(line).series.empty()) {
      throw;
    }
  }
  RunRecord none;
  none.header.id = none.header.name = "history";
  none.header.complete = true;
  return none;
}

}  // namespace

int report_command(CommandLine& line) {
  line.add_option("output,o", "FILE",
                  "the page (default: RUN-ID.html beside the store); - for standard output");
  line.add_option("figures", "DIR", "also write each chart as an SVG file");
  add_history_options(line);
  line.add_flag("no-history", "leave out the series of earlier runs");
  line.parse();
  const RunRecord run = run_to_report(line);
  const std::string output =
      line.output_path(std::filesystem::path(line.store_path())
                           .replace_filename(file_stem(run.header.id) + ".html"));
  const RunAnalysis analysis(run);
  std::string page =
      report_html(analysis, Installation::of_this_program().data() / "report",
                  line.flag("no-history") ? std::vector<HtmlSection>{} : history_beside(run, line));
  const std::optional<std::string> folder = line.value("figures");
  const std::vector<std::string> figures =
      folder ? write_figures(analysis, *folder) : std::vector<std::string>{};
  if (output == "-") {
    line.answer([&](const Painter&) { return page; },
                [&] { return findings_to_json(analysis, output, figures); });
    return exit_ok;
  }
  write_file(output, page);
  line.answer(
      [&](const Painter& paint) {
        return (folder
                    ? paint(fmt::format("{} in {}", count_of(figures.size(), "chart"), *folder)) +
                          '\n'
                    : "") +
               paint("The report is " + output) + '\n';
      },
      [&] { return findings_to_json(analysis, output, figures); });
  return exit_ok;
}

}  // namespace twinbench::harness
