#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/resumed_run.hpp"
#include "cli/run_against.hpp"
#include "cli/run_outcome.hpp"
#include "cli/stored_run.hpp"
#include "cli/study_choices.hpp"
#include "cli/tracking_options.hpp"
#include "report/comparison_bulletin.hpp"
#include "report/listing_json.hpp"
#include "report/tracking_json.hpp"
#include "run/point_run.hpp"
#include "run/prepared_point.hpp"
#include "run/resumption.hpp"
#include "run/shards.hpp"
#include "store/run_json.hpp"

namespace twinbench::harness {
namespace {

std::string format_plan(const Plan& plan, bool several_seeds) {
  std::string text;
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      text += planned.name + (several_seeds ? fmt::format(" seed={}\n", point.point.seed) : "\n");
    }
  }
  return text;
}

int profile_case(const Bench& bench, const Plan& plan, const std::vector<std::string>& tool) {
  const PlannedPoint& point = plan.points.front();
  const PlannedCase& planned = point.cases.front();
  if (plan.case_count() > 1) {
    throw InputError(fmt::format(
        "--profile runs one case, and this run has {}; choose with --only (such as --only {}) and "
        "--set",
        plan.case_count(), quote(planned.name)));
  }
  if (const std::string reason = bench.why_unavailable(*planned.implementation); !reason.empty()) {
    throw std::runtime_error(fmt::format("cannot run {}: {}", planned.name, reason));
  }
  try {
    PreparedPoint(bench, point).visit_in_foreground(planned, tool);
  } catch (const WorkerFailure& failure) {
    print_message(fmt::format("twinbench: failed: {}\n", failure.what()));
    return exit_finding;
  }
}

/// The last line of a run that stops early is the command that goes on.
std::string way_to_go_on(const CommandLine& line, const RunRecord& run) {
  return line.command_to_resume(line.flag("journal") ? "" : run.header.id);
}

void save_unfinished(const CommandLine& line, const RunRecord& run) {
  if (const std::optional<std::string> json = line.value("json"); json && json != "-") {
    try {
      line.write(*json, run_to_json(run));
    } catch (const std::runtime_error& error) {
      print_message(fmt::format("twinbench: {}\n", error.what()));
    }
  }
}

/// The run to add to: a new one, or all that is known of the `earlier` one.
std::pair<Ledger, RunRecord> open_ledger(const CommandLine& line, const RunHeader& now,
                                         const std::optional<RunRecord>& earlier) {
  if (const std::optional<std::string> path = line.value("journal")) {
    Ledger ledger{Journal(*path)};
    return {std::move(ledger), read_journal(*path).value_or(RunRecord{now, {}})};
  }
  Store store(line.store_path(), true);
  RunRecord run = earlier ? store.adopt(*earlier, *line.value("resume")) : RunRecord{now, {}};
  return {Ledger(std::move(store)), std::move(run)};
}

void require_saveable_outputs(const CommandLine& line, const Plan& plan,
                              const std::optional<Shard>& shard,
                              const std::filesystem::path& folder) {
  require_writable(folder / "0.npy");
  std::size_t number = 0;
  for (const std::size_t place : points_of(plan, shard)) {
    const PlannedPoint& point = plan.points[place];
    for (const std::size_t end = number + point.cases.size(); number < end; ++number) {
      for (const Item& output : point.problem->outputs) {
        if (const auto file = folder / std::to_string(number) / (output.name + ".npy");
            exists(file) || is_symlink(file)) {
          line.require_output(file);
        }
      }
    }
  }
}

int run_plan(const CommandLine& line, const Bench& bench, const Plan& plan, const RunHeader& now,
             const std::optional<RunRecord>& earlier) {
  const PointOptions options{.check_only = now.check_only,
                             .save_outputs = line.value("save-outputs").value_or("")};
  line.require_outputs();
  if (!options.save_outputs.empty()) {
    require_saveable_outputs(line, plan, now.shard, options.save_outputs);
  }
  if (earlier) {
    require_same_study(earlier->header, now, plan);
  }
  auto [ledger, run] = open_ledger(line, now, earlier);
  const std::size_t points = points_of(plan, now.shard).size();
  if (earlier) {
    print_message(fmt::format("Run {} has {} of its {}.\n", run.header.id,
                              count_finished_points(plan, run), count_of(points, "point")));
  }
  if (line.flag("embed-files")) {
    run.header.files = now.files;  // for a run that goes on
  }
  open_run(bench, run, ledger);
  try {
    complete_run(bench, plan, now.plugins, run, options, ledger);
  } catch (const Interrupted&) {
    save_unfinished(line, run);
    print_message(fmt::format("\nStopped, with {} of {} kept. To go on:\n  {}\n",
                              count_finished_points(plan, run), count_of(points, "point"),
                              way_to_go_on(line, run)));
    throw;
  } catch (const ContestedRun&) {
    throw;
  } catch (const std::exception& error) {
    save_unfinished(line, run);
    throw std::runtime_error(fmt::format("{}\nThe points that finished are kept. To go on:\n  {}",
                                         error.what(), way_to_go_on(line, run)));
  }
  present_run(run, line);
  if (const std::size_t spoilt = points - count_finished_points(plan, run); spoilt > 0) {
    print_message(fmt::format("Something killed a worker at {}. To try again there:\n  {}\n",
                              count_of(spoilt, "point"), way_to_go_on(line, run)));
  }
  return exit_code_of(run, line);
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
  for (const char* option : {"threshold", "total", "markdown"}) {
    if (line.flag(option) && !line.flag("against")) {
      throw InputError(fmt::format("--{} needs --against", option));
    }
  }
}

int list_cases(const CommandLine& line, const Spec& spec, const Plan& whole,
               const std::optional<Shard>& shard) {
  Plan share{{}, whole.files};
  for (const std::size_t place : shard ? points_of(whole, shard) : std::vector<std::size_t>{}) {
    share.points.push_back(whole.points[place]);
  }
  const Plan& plan = shard ? share : whole;
  line.answer([&](const Painter&) { return format_plan(plan, spec.seeds.size() > 1); },
              [&] { return plan_to_json(plan); });
  print_message(fmt::format("{} at {}; nothing was run.\n", count_of(plan.case_count(), "case"),
                            count_of(plan.points.size(), "point")));
  return exit_ok;
}

int compare_builds(const CommandLine& line, const Bench& bench, const Spec& spec,
                   const Plan& plan) {
  const PairedRuns runs = run_against(line, bench, spec, plan);
  const Comparison& comparison = runs.comparison;
  answer_with_bulletin(line, comparison_bulletin(comparison),
                       [&] { return comparison_to_json(comparison); });
  if (exit_code_of(runs.ours, line) == exit_finding || comparison.has_finding()) {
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
  add_change_options(line);
  add_markdown_option(line);
  line.pass_on_the_rest("TOOL...");
  line.parse();
  refuse_mixed_options(line);

  const std::optional<RunRecord> earlier = find_resumed_run(line);
  const StudyChoices choices(line, earlier ? &earlier->header : nullptr);
  const Spec spec = read_spec(line.operand(), choices.overrides);
  const Bench bench = line.open_bench();
  const Plan plan = bench.plan(spec, choices.only);
  line.protect_inputs(plan);
  check_requirements(line, bench, plan);
  if (line.flag("dry-run")) {
    return list_cases(line, spec, plan, choices.shard);
  }
  if (line.flag("profile")) {
    return profile_case(bench, plan, line.rest());
  }
  if (line.flag("against")) {
    return compare_builds(line, bench, spec, plan);
  }
  RunHeader header = choices.header(bench, spec, plan);
  embed_files_if_asked(line, plan, header);
  return run_plan(line, bench, plan, header, earlier);
}

}  // namespace twinbench::harness
