#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/tracking_options.hpp"
#include "record/privacy.hpp"
#include "report/html/report_files.hpp"
#include "report/json/findings_json.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

/// A store may hold only other tools' values, and then the report is of those alone.
RunRecord run_to_report(const CommandLine& line) {
  try {
    return line.find_run(line.operand());
  } catch (const InputError&) {
    if (!line.operand().empty() || !std::filesystem::exists(line.store_path()) ||
        !Store(line.store_path(), false).runs().empty() ||
        history_selection(line).load().series.empty()) {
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
  const RunRecord run = without_private_details(run_to_report(line));
  const std::string output =
      line.value("output").value_or(default_report_path(line.store_path(), run));
  line.require_outputs();
  const RunAnalysis analysis(run);
  const std::string page = report_page(
      analysis, line.flag("no-history") ? std::nullopt : std::optional(history_selection(line)));
  std::vector<std::string> figures;
  std::vector<std::string> notes;
  if (const std::optional<std::string> folder = line.value("figures")) {
    for (const auto& [name, svg] : figure_files(analysis)) {
      line.write(figures.emplace_back(std::filesystem::path(*folder) / name), svg);
    }
    notes.push_back(fmt::format("{} in {}", count_of(figures.size(), "chart"), printable(*folder)));
  }
  if (output != "-") {
    line.write(output, page);
    notes.push_back("The report is " + printable(output));
  }
  line.answer([&](const Painter&) { return output == "-" ? page : join(notes, "\n") + '\n'; },
              [&] { return findings_to_json(analysis, output, figures); });
  return exit_ok;
}

}  // namespace twinbench::harness
