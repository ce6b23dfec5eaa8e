#include "cli/commands.hpp"
#include "cli/tracking_options.hpp"
#include "report/json/tracking_json.hpp"
#include "report/text/comparison_summary.hpp"

namespace twinbench::harness {

int compare_command(CommandLine& line) {
  add_change_options(line);
  add_markdown_option(line);
  line.add_flag("any-machine", "compare even if the runs were on different kinds of machine");
  line.parse();
  const CompareOptions options{.threshold = threshold_option(line),
                               .time = time_option(line).value_or(TimeKind::compute),
                               .any_machine = line.flag("any-machine")};
  require_answerable(line);
  const RunRecord before = line.find_run(line.operands()[0]);
  const RunRecord after = line.find_run(line.operands()[1]);

  const Comparison comparison = compare_runs(before, after, options);
  require_comparable(comparison, before, after);
  warn_if_partial(before.header);
  warn_if_partial(after.header);
  answer_with_summary(line, comparison_summary(comparison),
                      [&] { return comparison_to_json(comparison); });
  if (comparison.has_finding()) {
    return exit_finding;
  }
  return comparison.has_disturbed_case() ? exit_could_not : exit_ok;
}

}  // namespace twinbench::harness
