#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/privacy.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/report_files.hpp"
#include "cli/tracking_options.hpp"
#include "report/findings_json.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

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
  const RunRecord run = without_private_details(run_to_report(line));
  const std::string output = line.value("output").value_or(default_report_path(line, run));
  line.require_outputs();
  const RunAnalysis analysis(run);
  std::string page = report_page(
      analysis, line, line.flag("no-history") ? std::function<History()>() : [&] {
        return selected_history(line);
      });
  const std::optional<std::string> folder = line.value("figures");
  const std::vector<std::string> figures =
      folder ? write_figures(analysis, *folder, line) : std::vector<std::string>{};
  if (output == "-") {
    line.answer([&](const Painter&) { return page; },
                [&] { return findings_to_json(analysis, output, figures); });
    return exit_ok;
  }
  line.write(output, page);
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
