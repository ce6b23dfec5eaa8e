#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/tracking_options.hpp"
#include "report/comparison_bulletin.hpp"
#include "report/tracking_json.hpp"

namespace twinbench::harness {

int compare_command(CommandLine& line) {
  add_change_options(line);
  add_markdown_option(line);
  line.add_flag("any-machine", "compare even if the runs were on different kinds of machine");
  line.parse();
  const CompareOptions options{.threshold = threshold_option(line),
                               .total = line.flag("total"),
                               .any_machine = line.flag("any-machine")};
  require_answerable(line);
  const RunRecord before = line.find_run(line.operands()[0]);
  const RunRecord after = line.find_run(line.operands()[1]);

  const Comparison comparison = compare_runs(before, after, options);
  if (comparison.cases.empty()) {
    const auto sample = [](const RunRecord& run) {
      return run.cases.empty()
                 ? "none"
                 : fmt::format("{} with seed {}", quote(run.cases[0].name), run.cases[0].seed);
    };
    throw InputError(
        fmt::format("no case matches between the two runs: the first has {}, and the second {}",
                    sample(before), sample(after)));
  }
  if (comparison.tells_nothing()) {
    throw InputError(fmt::format("no case can be compared; for {}, {}",
                                 quote(comparison.cases[0].name), comparison.cases[0].reason));
  }
  warn_if_partial(before.header);
  warn_if_partial(after.header);
  answer_with_bulletin(line, comparison_bulletin(comparison),
                       [&] { return comparison_to_json(comparison); });
  if (comparison.has_finding()) {
    return exit_finding;
  }
  return comparison.has_disturbed_case() ? exit_could_not : exit_ok;
}

}  // namespace twinbench::harness
