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
RunRecord run_to_report(const CommandLine& line, const std::string& name) {
  try {
    return line.find_run(name);
  } catch (const InputError&) {
    if (!name.empty() || !std::filesystem::exists(line.store_path()) ||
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
  std::vector<RunRecord> runs;
  for (const std::string& name :
       !line.operands().empty() ? line.operands() : std::vector<std::string>{""}) {
    runs.push_back(without_private_details(run_to_report(line, name)));
  }
  if (runs.size() > 1 && line.flag("figures")) {
    throw InputError("--figures takes one run");
  }
  RunRecord named{runs.back().header, {}};
  named.header.id += runs.size() > 1 ? "-side-by-side" : "";
  const std::string output =
      line.value("output").value_or(default_report_path(line.store_path(), named));
  line.require_outputs();
  const RunAnalysis analysis(runs.back());
  const std::string page = report_page(
      runs, line.flag("no-history") ? std::nullopt : std::optional(history_selection(line)));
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
