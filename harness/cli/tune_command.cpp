#include <vector>

#include "cli/commands.hpp"
#include "cli/study_options.hpp"
#include "cli/tracking_options.hpp"
#include "report/json/tuning_json.hpp"
#include "report/text/progress_text.hpp"
#include "report/text/tuning_text.hpp"
#include "spec/scalars.hpp"

namespace twinbench::harness {

int tune_command(CommandLine& line) {
  add_selection_options(line);
  line.add_option("budget", "TIME", "the time for the whole search, such as 30s (default 10min)");
  line.add_option("time", "KIND", "the time to judge: device (the default), compute or total");
  line.parse();
  const NodePointer budget = parse_yaml(line.value("budget").value_or("10min"), "--budget", false);
  const TuningOptions options{.budget = read_duration(*budget, "the budget"),
                              .time = time_option(line).value_or(TimeKind::device)};
  const PlannedSpec study = open_study(line, nullptr);
  study.check_requirements();
  line.require_outputs();
  const std::vector<TunedImplementation> results = tune(study, options, show_progress);
  line.answer([&](const Painter& paint) { return format_tuning(results, paint); },
              [&] { return tuning_to_json(results); });
  return exit_code_of(results);
}

}  // namespace twinbench::harness
