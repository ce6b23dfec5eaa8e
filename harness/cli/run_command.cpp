#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/study_options.hpp"
#include "cli/tracking_options.hpp"
#include "measure/prepared_point.hpp"
#include "record/run_json.hpp"
#include "report/json/tracking_json.hpp"
#include "report/text/comparison_summary.hpp"
#include "report/text/progress_text.hpp"
#include "study/loop.hpp"
#include "study/other_build.hpp"
#include "study/resumption.hpp"
#include "study/shards.hpp"

namespace twinbench::harness {
namespace {

void save_unfinished(const CommandLine& line, const RunRecord& run) {
  if (const std::optional<std::string> json = line.value("json"); json && json != "-") {
    try {
      line.write(*json, run_to_json(run));
    } catch (const std::runtime_error& error) {
      print_message(fmt::format("twinbench: {}\n", error.what()));
    }
  }
}

int run_study(const CommandLine& line, const PlannedSpec& study,
              const std::optional<RunRecord>& earlier) {
  const std::filesystem::path saved = line.value("save-outputs").value_or("");
  line.require_outputs();
  if (!saved.empty()) {
    require_writable(saved / "0.npy");
    for (const auto& file : outputs_in_the_way(study.plan, study.choices.shard, saved)) {
      line.require_output(file);
    }
  }
  OpenRun open(study.bench, study.plan, study.new_header(), earlier,
               {line.store_path(), line.value("journal"), line.value("resume").value_or(""),
                absolute(study.spec.path).parent_path()});
  const RunRecord& run = open.record();
  const std::string again = line.command_to_resume(line.flag("journal") ? "" : run.header.id);
  try {
    open.complete(show_progress, saved);
  } catch (const Interrupted&) {
    save_unfinished(line, run);
    print_message(fmt::format("\nStopped, with {} of {} kept. To go on:\n  {}\n",
                              open.finished_points(), count_of(open.points(), "point"), again));
    throw;
  } catch (const RunConflict&) {
    throw;
  } catch (const std::exception& error) {
    save_unfinished(line, run);
    throw std::runtime_error(
        fmt::format("{}\nThe points that finished are kept. To go on:\n  {}", error.what(), again));
  }
  present_run(run, line);
  if (const std::size_t killed = open.points() - open.finished_points(); killed > 0) {
    print_message(fmt::format("Something killed a worker at {}. To try again there:\n  {}\n",
                              count_of(killed, "point"), again));
  }
  return exit_code_of(run, study.choices.required);
}

void refuse_mixed_options(const CommandLine& line) {
  const auto exclude = [&](const char* option, std::initializer_list<const char*> others) {
    for (const char* other : others) {
      if (line.flag(option) && line.flag(other)) {
        throw InputError(fmt::format("--{} does not go with --{}", other, option));
      }
    }
  };
  exclude("against", {"check-only", "profile", "save-outputs", "resume", "shard", "journal"});
  exclude("profile", {"resume", "shard", "journal"});
  exclude("journal", {"resume"});
  if (!line.rest().empty() && !line.flag("profile")) {
    throw InputError("a tool after -- needs --profile");
  }
  for (const char* option : {"threshold", "time", "total", "budget", "markdown"}) {
    if (line.flag(option) && !line.flag("against")) {
      throw InputError(fmt::format("--{} needs --against", option));
    }
  }
}

int compare_builds(const CommandLine& line, const PlannedSpec& study) {
  const PairingOptions options = pairing_options(line);
  require_answerable(line);
  const PairedRuns runs = run_against(
      study, find_other_plugins(study.bench, *line.value("against")), options, show_progress);
  const Comparison& comparison = runs.comparison;
  answer_with_summary(line, comparison_summary(comparison),
                      [&] { return comparison_to_json(comparison); });
  if (exit_code_of(runs.ours, study.choices.required) == exit_finding || comparison.has_finding()) {
    return exit_finding;
  }
  if (comparison.tells_nothing()) {
    throw std::runtime_error("no case could be compared");
  }
  return exit_ok;
}

}  // namespace

int run_command(CommandLine& line) {
  add_study_options(line);
  line.add_flag("dry-run", "validate the spec and list its cases; run nothing");
  line.add_option("resume", "RUN", "do only what this run lacks: an id, a JSON file, or latest");
  line.add_option("shard", "I/N", "run the I-th of N shares of the points, with I from 1");
  line.add_option("journal", "FILE",
                  "keep the run in this file, not the store; go on if it exists");
  line.add_flag("profile", "run one case once in the foreground, under TOOL if one is given");
  line.add_option("save-outputs", "DIR", "write DIR/N/NAME.npy for each output of the N-th case");
  line.add_option("against", "DIR",
                  "compare with the plugins of this build, in turns; store nothing");
  add_pairing_options(line);
  add_markdown_option(line);
  line.pass_on_the_rest("TOOL...");
  line.parse();
  refuse_mixed_options(line);

  std::optional<RunRecord> earlier;
  if (const std::optional<std::string> journal = line.value("journal")) {
    earlier = read_journal(*journal);
  } else if (const std::optional<std::string> name = line.value("resume")) {
    earlier = find_run_to_resume(*name, line.operand(), shard_option(line), line.store_path());
  }
  const PlannedSpec study = open_study(line, earlier ? &earlier->header : nullptr);
  study.check_requirements();
  if (line.flag("dry-run")) {
    return list_cases(line, study);
  }
  if (line.flag("profile")) {
    try {
      profile_case(study.bench, study.plan, line.rest());
    } catch (const WorkerFailure& failure) {
      print_message(fmt::format("twinbench: failed: {}\n", failure.what()));
      return exit_finding;
    }
  }
  return line.flag("against") ? compare_builds(line, study) : run_study(line, study, earlier);
}

}  // namespace twinbench::harness
