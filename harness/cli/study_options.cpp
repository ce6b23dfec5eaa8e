#include "cli/study_options.hpp"

#include <optional>
#include <string>

#include <fmt/format.h>
#include "base/text.hpp"
#include "record/run_json.hpp"
#include "report/html/report_files.hpp"
#include "report/json/listing_json.hpp"
#include "report/text/catalog_text.hpp"
#include "report/text/run_text.hpp"
#include "study/shards.hpp"

namespace twinbench::harness {

void add_selection_options(CommandLine& line) {
  line.add_option("only", "GLOB", "run only the cases whose names match; may be repeated");
  line.add_option("set", "KEY=VALUE", "override seed, measure.KEY, a parameter or a setting");
  line.add_option("require", "NAME", "exit with 3 if this device or implementation is missing");
}

void add_study_options(CommandLine& line) {
  add_selection_options(line);
  line.add_flag("check-only", "make one call a case, check it, and report no times");
  line.add_option("commit", "ID", "record this in place of the commit of the spec's repository");
  line.add_flag("report", "also write the HTML report beside the store");
  add_embed_option(line);
}

void add_embed_option(CommandLine& line) {
  line.add_flag("embed-files", "keep the input files in the record, and not only their hashes");
}

std::optional<Shard> shard_option(const CommandLine& line) {
  const std::optional<std::string> shard = line.value("shard");
  return shard ? std::optional(parse_shard(*shard)) : std::nullopt;
}

StudyChoices study_choices(const CommandLine& line) {
  return {.overrides = line.values("set"),
          .only = line.values("only"),
          .required = line.values("require"),
          .check_only = line.flag("check-only"),
          .embed_files = line.flag("embed-files"),
          .commit = line.value("commit"),
          .shard = shard_option(line)};
}

PlannedSpec open_study(const CommandLine& line, const RunHeader* earlier) {
  StudyChoices choices = study_choices(line);
  if (earlier != nullptr) {
    choices.inherit(*earlier);
  }
  Spec spec = read_spec(line.operand(), choices.overrides);
  Bench bench = line.open_bench(spec.gpu);
  PlannedSpec study{choices, std::move(spec), std::move(bench)};
  line.protect_inputs(study.plan);
  return study;
}

void present_run(const RunRecord& run, const CommandLine& line) {
  line.answer([&](const Painter& paint) { return format_run(run, paint); },
              [&] { return run_to_json(run); });
  if (line.flag("report")) {
    const std::string path = default_report_path(line.store_path(), run);
    line.write(path, report_page({&run, 1}, HistorySelection{{line.store_path()}}));
    print_message("The report is " + path + '\n');
  }
}

int list_cases(const CommandLine& line, const PlannedSpec& study) {
  Plan plan;
  for (const std::size_t place : points_of(study.plan, study.choices.shard)) {
    plan.points.push_back(study.plan.points[place]);
  }
  line.answer([&](const Painter&) { return format_plan(plan, study.spec.seeds.size() > 1); },
              [&] { return plan_to_json(plan); });
  print_message(fmt::format("{} at {}; nothing was run.\n", count_of(plan.case_count(), "case"),
                            count_of(plan.points.size(), "point")));
  return exit_ok;
}

}  // namespace twinbench::harness
