#include "study/planned_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "record/privacy.hpp"
#include "study/embedded_files.hpp"
#include "study/provenance.hpp"

namespace twinbench::harness {

void StudyChoices::inherit(const RunHeader& earlier) {
  overrides = overrides.empty() ? earlier.overrides : overrides;
  only = only.empty() ? earlier.only : only;
  check_only = check_only || earlier.check_only;
  shard = shard ? shard : earlier.shard;
}

PlannedSpec::PlannedSpec(StudyChoices chosen, Spec read, Bench opened)
    : choices(std::move(chosen)),
      spec(std::move(read)),
      bench(std::move(opened)),
      plan(bench.plan(spec, choices.only)) {
  std::vector<std::string> known{cpu_device, cuda_device};
  for (const Plugin& plugin : bench.catalog().plugins) {
    std::ranges::copy(names_of(plugin.implementations), std::back_inserter(known));
  }
  for (const std::string& name : choices.required) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError(fmt::format("--require: there is no device or implementation {}{}",
                                   quote(name), suggest(name, known)));
    }
  }
}

RunHeader PlannedSpec::new_header() const {
  RunHeader header = make_header(bench, spec, plan, choices.commit);
  for (const std::string& assignment : choices.overrides) {
    header.overrides.push_back(plan.with_recorded_names(assignment));
  }
  header.only = choices.only;
  header.check_only = choices.check_only;
  header.shard = choices.shard;
  if (choices.embed_files) {
    embed_small_files(plan, header.files);
  }
  return header;
}

void PlannedSpec::check_requirements() const {
  for (const std::string& name : choices.required) {
    const bool is_device = name == cpu_device || name == cuda_device;
    std::string obstacle = is_device ? bench.why_missing(name) : "no case of this run uses it";
    for (const PlannedPoint& point : plan.points) {
      for (const PlannedCase& planned : point.cases) {
        if (!is_device && planned.implementation->name == name) {
          obstacle = bench.why_unavailable(*planned.implementation);
        } else if (obstacle.empty() && planned.implementation->device == name) {
          obstacle = bench.why_missing_for(*planned.implementation);
        }
      }
    }
    if (!obstacle.empty()) {
      throw std::runtime_error(fmt::format("{} is required, but {}", name, obstacle));
    }
  }
}

bool is_run_of(const RunHeader& header, const Spec& spec) {
  return header.spec_path == recorded_path(spec.path) || header.spec == spec.text;
}

int exit_code_of(const RunRecord& run, const std::vector<std::string>& required) {
  const auto skipped = [](const CaseRecord& record) { return record.status == Status::skipped; };
  for (const std::string& name : required) {
    const auto uses = [&](const CaseRecord& record) {
      return record.device == name || record.implementation == name;
    };
    const auto first = std::ranges::find_if(run.cases, uses);
    const auto ran = [&](const CaseRecord& record) { return uses(record) && !skipped(record); };
    if (first != run.cases.end() && std::ranges::none_of(run.cases, ran)) {
      throw std::runtime_error(
          fmt::format("{} is required, but its cases were skipped: {}", name, first->reason));
    }
  }
  // One shard may well have only cases that cannot run here.
  if (!run.header.shard && std::ranges::all_of(run.cases, skipped)) {
    throw std::runtime_error("every case was skipped");
  }
  return std::ranges::any_of(run.cases, &CaseRecord::is_finding) ? exit_finding : exit_ok;
}

}  // namespace twinbench::harness
