#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/run_against.hpp"
#include "cli/stored_run.hpp"
#include "cli/tracking_options.hpp"
#include "report/comparison_bulletin.hpp"
#include "report/listing_json.hpp"
#include "report/run_text.hpp"
#include "report/tracking_json.hpp"
#include "run/point_run.hpp"
#include "run/prepared_point.hpp"
#include "run/provenance.hpp"
#include "store/run_json.hpp"

namespace twinbench::harness {
namespace {

/// Refuses, before anything runs, a --require that this machine or this plan cannot meet.
void check_requirement(const std::string& name, const Bench& bench, const Plan& plan) {
  std::vector<std::string> known{cpu_device, cuda_device};
  for (const Plugin& plugin : bench.catalog().plugins) {
    std::ranges::copy(names_of(plugin.implementations), std::back_inserter(known));
  }
  if (std::ranges::count(known, name) == 0) {
    throw InputError(fmt::format("--require: there is no device or implementation {}{}",
                                 quote(name), suggest(name, known)));
  }
  const bool is_device = name == cpu_device || name == cuda_device;
  std::string obstacle = is_device ? bench.why_missing(name) : "no case of this run uses it";
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      if (!is_device && planned.implementation->name == name) {
        obstacle = bench.why_unavailable(*planned.implementation);
      }
    }
  }
  if (!obstacle.empty()) {
    throw std::runtime_error(fmt::format("{} is required, but {}", name, obstacle));
  }
}

/// Why the run did not do its job; empty if it did.
std::string shortfall(const RunRecord& run, const std::vector<std::string>& required) {
  const auto skipped = [](const CaseRecord& record) { return record.status == Status::skipped; };
  for (const std::string& name : required) {
    const auto uses = [&](const CaseRecord& record) {
      return record.device == name || record.implementation == name;
    };
    const auto first = std::ranges::find_if(run.cases, uses);
    const auto ran = [&](const CaseRecord& record) { return uses(record) && !skipped(record); };
    if (first != run.cases.end() && std::ranges::none_of(run.cases, ran)) {
      return fmt::format("{} is required, but its cases were skipped: {}", name, first->reason);
    }
  }
  return std::ranges::all_of(run.cases, skipped) ? "every case was skipped" : "";
}

std::string format_plan(const Plan& plan, bool several_seeds) {
  std::string text;
  for (const PlannedPoint& point : plan.points) {
    for (const PlannedCase& planned : point.cases) {
      text += planned.name + (several_seeds ? fmt::format(" seed={}\n", point.point.seed) : "\n");
    }
  }
  return text;
}

int profile_case(const Bench& bench, const Plan& plan) {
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
    PreparedPoint(bench, point).visit_in_foreground(planned);
  } catch (const WorkerFailure& failure) {
    print_message(fmt::format("twinbench: failed: {}\n", failure.what()));
    return exit_finding;
  }
}

RunRecord run_plan(const CommandLine& line, const Bench& bench, const Spec& spec,
                   const Plan& plan) {
  const PointOptions options{.check_only = line.flag("check-only"),
                             .save_outputs = line.value("save-outputs").value_or("")};
  if (const std::optional<std::string> json = line.value("json"); json && json != "-") {
    require_writable(*json);
  }
  if (!options.save_outputs.empty()) {
    require_writable(options.save_outputs / "0.npy");
  }
  RunHeader header = make_header(bench, spec, plan, line.value("commit"));
  header.overrides = line.values("set");
  header.only = line.values("only");
  header.check_only = options.check_only;
  return run_and_store(bench, plan, std::move(header), options, line.store_path());
}

void refuse_mixed_options(const CommandLine& line) {
  const bool against = line.flag("against");
  for (const char* option : against ? std::array{"check-only", "profile", "save-outputs"}
                                    : std::array{"threshold", "total", "markdown"}) {
    if (line.flag(option)) {
      throw InputError(
          fmt::format("--{} {} --against", option, against ? "does not go with" : "needs"));
    }
  }
}

int exit_code_of(const RunRecord& run, const CommandLine& line) {
  if (const std::string reason = shortfall(run, line.values("require")); !reason.empty()) {
    throw std::runtime_error(reason);
  }
  return std::ranges::any_of(run.cases, &CaseRecord::is_finding) ? exit_finding : exit_ok;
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
  line.add_option("only", "GLOB", "run only the cases whose names match; may be repeated");
  line.add_option("set", "KEY=VALUE", "override seed, measure.KEY, a parameter or a setting");
  line.add_flag("dry-run", "validate the spec and list its cases; run nothing");
  line.add_flag("check-only", "make one call a case, check it, and report no times");
  line.add_flag("profile", "run one case once in the foreground, for a profiler or debugger");
  line.add_option("require", "NAME", "exit with 3 if this device or implementation is missing");
  line.add_option("commit", "ID", "record this in place of the commit of the spec's repository");
  line.add_option("save-outputs", "DIR", "write DIR/N/NAME.npy for each output of the N-th case");
  line.add_option("against", "DIR",
                  "compare with the plugins of this build, in turns; store nothing");
  add_change_options(line);
  add_markdown_option(line);
  line.parse();
  refuse_mixed_options(line);

  const Spec spec = read_spec(line.operand(), line.values("set"));
  const Bench bench = line.open_bench();
  const Plan plan = bench.plan(spec, line.values("only"));
  for (const std::string& name : line.values("require")) {
    check_requirement(name, bench, plan);
  }
  if (line.flag("dry-run")) {
    line.answer([&](const Painter&) { return format_plan(plan, spec.seeds.size() > 1); },
                [&] { return plan_to_json(plan); });
    print_message(fmt::format("{} at {}; nothing was run.\n", count_of(plan.case_count(), "case"),
                              count_of(plan.points.size(), "point")));
    return exit_ok;
  }
  if (line.flag("profile")) {
    return profile_case(bench, plan);
  }
  if (line.flag("against")) {
    return compare_builds(line, bench, spec, plan);
  }

  const RunRecord run = run_plan(line, bench, spec, plan);
  line.answer([&](const Painter& paint) { return format_run(run, paint); },
              [&] { return run_to_json(run); });
  return exit_code_of(run, line);
}

}  // namespace twinbench::harness
