#include "cli/study_choices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/privacy.hpp"
#include "base/text.hpp"
#include "run/kept_files.hpp"
#include "run/provenance.hpp"
#include "run/shards.hpp"

namespace twinbench::harness {

void add_study_options(CommandLine& line) {
  line.add_option("only", "GLOB", "run only the cases whose names match; may be repeated");
  line.add_option("set", "KEY=VALUE", "override seed, measure.KEY, a parameter or a setting");
  line.add_flag("check-only", "make one call a case, check it, and report no times");
  line.add_option("require", "NAME", "exit with 3 if this device or implementation is missing");
  line.add_option("commit", "ID", "record this in place of the commit of the spec's repository");
  line.add_flag("report", "also write the HTML report beside the store");
  add_embed_option(line);
}

void add_embed_option(CommandLine& line) {
  line.add_flag("embed-files", "keep the input files in the record, and not only their hashes");
}

void embed_files_if_asked(const CommandLine& line, const Plan& plan, RunHeader& header) {
  if (!line.flag("embed-files")) {
    return;
  }
  keep_small_files(plan, header.files);
  for (const FileRecord& file : header.files) {
    if (!file.base64) {
      print_message(fmt::format(
          "twinbench: warning: {} is not embedded, since a record holds {} KB of files in all\n",
          quote(file.path), most_embedded_bytes >> 10));
    }
  }
}

StudyChoices::StudyChoices(const CommandLine& line, const RunHeader* earlier)
    : overrides(line.values("set")),
      only(line.values("only")),
      check_only(line.flag("check-only")),
      commit(line.value("commit")) {
  if (const std::optional<std::string> given = line.value("shard")) {
    shard = parse_shard(*given);
  }
  if (earlier != nullptr) {
    overrides = overrides.empty() ? earlier->overrides : overrides;
    only = only.empty() ? earlier->only : only;
    check_only = check_only || earlier->check_only;
    shard = shard ? shard : earlier->shard;
  }
}

RunHeader StudyChoices::header(const Bench& bench, const Spec& spec, const Plan& plan) const {
  RunHeader made = make_header(bench, spec, plan, commit);
  for (const std::string& assignment : overrides) {
    made.overrides.push_back(plan.with_recorded_names(assignment));
  }
  made.only = only;
  made.check_only = check_only;
  made.shard = shard;
  return made;
}

bool is_run_of(const RunHeader& header, const Spec& spec) {
  return header.spec_path == recorded_path(spec.path) || header.spec == spec.text;
}

void check_required_names(const CommandLine& line, const Bench& bench) {
  std::vector<std::string> known{cpu_device, cuda_device};
  for (const Plugin& plugin : bench.catalog().plugins) {
    std::ranges::copy(names_of(plugin.implementations), std::back_inserter(known));
  }
  for (const std::string& name : line.values("require")) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError(fmt::format("--require: there is no device or implementation {}{}",
                                   quote(name), suggest(name, known)));
    }
  }
}

void check_requirements(const CommandLine& line, const Bench& bench, const Plan& plan) {
  check_required_names(line, bench);
  for (const std::string& name : line.values("require")) {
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
}

}  // namespace twinbench::harness
