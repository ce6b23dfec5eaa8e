#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/tracking_options.hpp"
#include "report/history_text.hpp"
#include "report/tracking_json.hpp"

namespace twinbench::harness {

int history_command(CommandLine& line) {
  add_history_options(line);
  line.add_flag("values", "list every point in the JSON");
  line.parse();
  const double threshold = threshold_option(line);
  const History history = selected_history(line);
  const std::vector<Assessment> assessments =
      assess(history, selected_acceptances(line), threshold);
  line.answer([&](const Painter& paint) { return format_history(assessments, paint); },
              [&] { return assessments_to_json(assessments, threshold, line.flag("values")); });
  if (history.series.empty()) {
    print_message("There is no history in " + line.store_path() + "; run a spec, or import one.\n");
  }
  return exit_ok;
}

}  // namespace twinbench::harness
