#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/tracking_options.hpp"
#include "report/json/tracking_json.hpp"
#include "report/text/gate_summary.hpp"
#include "report/text/history_text.hpp"

namespace twinbench::harness {

int history_command(CommandLine& line) {
  add_history_options(line);
  line.add_flag("values", "list every point in the JSON");
  line.parse();
  const HistorySelection selection = history_selection(line);
  const History history = selection.load();
  const std::vector<Assessment> assessments = selection.assess(history);
  line.answer(
      [&](const Painter& paint) { return format_history(history, assessments, paint); },
      [&] { return assessments_to_json(assessments, selection.threshold, line.flag("values")); });
  if (history.series.empty()) {
    print_message("There is no history in " + line.store_path() + "; run a spec, or import one.\n");
  }
  return exit_ok;
}

int check_command(CommandLine& line) {
  add_history_options(line);
  add_markdown_option(line);
  line.add_flag("allow-new", "pass even if there is too little history to judge");
  line.add_option("accept", "GLOB", "first accept what is found in these series; may be repeated");
  line.add_option("note", "TEXT", "why, for --accept");
  line.parse();
  if (line.flag("accept") == trim(line.value("note").value_or("")).empty()) {
    throw InputError("--accept and --note go together: name the series, and say why");
  }
  const HistorySelection selection = history_selection(line);
  require_answerable(line);

  const History history = selection.load();
  std::vector<Assessment> assessments = selection.assess(history);
  if (line.flag("accept")) {
    const std::vector<Acceptance> added =
        findings_to_accept(assessments, line.values("accept"), *line.value("note"));
    append_acceptances(selection.accepted, added);
    print_message(fmt::format("Accepted {} in {}; commit that file.\n",
                              count_of(added.size(), "change"), selection.accepted.string()));
    assessments = selection.assess(history);
  }
  const int code = gate_exit_code(assessments, line.flag("allow-new"));
  answer_with_summary(line, gate_summary(history, assessments, selection.threshold, code),
                      [&] { return assessments_to_json(assessments, selection.threshold, false); });
  if (!std::filesystem::exists(line.store_path())) {
    print_message(fmt::format("twinbench: there is no store {}\n", line.store_path()));
  } else if (code == exit_could_not &&
             std::ranges::count(assessments, Standing::disturbed, &Assessment::standing) == 0) {
    print_message(fmt::format("twinbench: {} has too little history\n", line.store_path()));
  }
  return code;
}

}  // namespace twinbench::harness
