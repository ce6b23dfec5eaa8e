#include "measure/prepared_point.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/cores.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "machine/cpu_watch.hpp"
#include "measure/agreement.hpp"

namespace twinbench::harness {

namespace {

double memory_limit_of(const Measure& measure, const Allocation& allocation) {
  constexpr double usual_fraction = 0.9;
  return measure.memory_limit > 0 ? measure.memory_limit
                                  : usual_fraction * usable_memory_bytes(allocation);
}

/// Says at once, and with the sizes, what would otherwise show only when the memory is full.
void require_room_for_arrays(const Prepared& prepared, double limit) {
  std::size_t bytes = 0;
  for (const std::vector<ArrayLayout>* layouts : {&prepared.inputs, &prepared.outputs}) {
    for (const ArrayLayout& layout : *layouts) {
      bytes += layout.bytes();
    }
  }
  if (2 * static_cast<double>(bytes) > limit) {
    throw WorkerFailure(
        fmt::format("out of memory: it needs {} bytes for its arrays, and as many for "
                    "the copies that are checked; the memory_limit is {:.0f} bytes",
                    bytes, limit));
  }
}

}  // namespace

std::string Verdict::failures() const {
  std::vector<std::string> found;
  for (const std::vector<Check>* checks : {&judgement.checks, &faults}) {
    for (const Check& check : *checks) {
      if (!check.passed()) {
        found.push_back(explain(check));
      }
    }
  }
  return join(found, "; ");
}

PreparedPoint::PreparedPoint(const Bench& bench, PlannedPoint point)
    : bench_(bench),
      point_(std::move(point)),
      memory_limit_(memory_limit_of(point_.measure, bench.allocation())) {
  bench.lock().take([&] {
    prepared_ = bench.workers().perform(
        PrepareTask{bench.catalog().source_of(*point_.problem), point_.point},
        {"preparing the point", point_.measure.prepare_timeout, 0, memory_limit_},
        {{inputs_descriptor, inputs_.file.get()}, {oracle_descriptor, oracle_.get()}});
  });
  prepared_.tolerance = point_.measure.tolerance.over(prepared_.tolerance);
  inputs_.layouts = prepared_.inputs;
  require_room_for_arrays(prepared_, memory_limit_);
}

VisitTask PreparedPoint::task_for(const PlannedCase& planned, VisitMode mode) const {
  VisitTask task;
  task.plugin = bench_.library_of(planned);
  task.implementation = *planned.implementation;
  task.installation = bench_.installation().root;
  task.point = point_.point;
  task.settings = planned.settings;
  task.prepared = prepared_;
  task.prepared.oracle.clear();
  task.mode = mode;
  task.conditions = point_.measure.conditions;
  task.gpu = bench_.machine().gpu;
  task.device_time = point_.measure.device_time && mode == VisitMode::round;
  task.min_time = point_.measure.min_time;
  task.timeout = point_.measure.timeout;
  task.housekeeping_timeout = point_.measure.prepare_timeout;
  return task;
}

Visit PreparedPoint::visit(VisitTask task, const Descriptor& outputs,
                           const PackedArrays* other_inputs, const OnPart& on_part) const {
  Visit visit;
  if (std::string reason =
          why_unknown_to(task.implementation, *point_.problem, task.point.parameters);
      !reason.empty()) {
    visit.declined = std::move(reason);
    return visit;
  }
  PackDescriptors packs{{inputs_descriptor, inputs_.file.get()},
                        {outputs_descriptor, outputs.get()}};
  if (other_inputs != nullptr) {
    packs[reference_descriptor] = other_inputs->file.get();
    task.trial.other_inputs = other_inputs->layouts;
  }
  // The memory that empties the caches for a guard is not the implementation's.
  const bool flushes = std::ranges::any_of(task.trial.calls, &TrialCall::cold);
  const double memory_limit =
      memory_limit_ +
      (flushes ? static_cast<double>(cache_filler_bytes(allowed_cores().size())) : 0);
  std::optional<TemporaryFolder>
      scratch;  // the host's, so that it goes even if the worker is killed
  if (!task.implementation.command.empty()) {
    task.scratch = scratch.emplace().path();
  }
  constexpr double least_time_to_load = 60;  // a GPU's context, or a large Python package
  const bool overlapped = bench_.lock().take([&] {
    const CpuWatch watch;
    visit = bench_.workers().perform(
        task, {"loading", std::max(task.timeout, least_time_to_load), 0, memory_limit}, packs,
        on_part);
    if (watch.load().busy) {
      visit.flags.push_back({"busy_cpu", "something else was using the CPU"});
    }
  });
  if (overlapped) {
    visit.flags.push_back({"other_run", "another twinbench run was using the machine"});
  }
  // A brief peak may fall between the host's looks at it.
  if (const auto peak = static_cast<double>(visit.memory.host_bytes.value_or(0));
      peak > memory_limit_) {
    throw WorkerFailure(describe_excess(peak, memory_limit_));
  }
  return visit;
}

void PreparedPoint::visit_in_foreground(const PlannedCase& planned,
                                        const std::vector<std::string>& tool) const {
  VisitTask task = task_for(planned, VisitMode::profile);
  task.wants_arrays = false;
  bench_.workers().become_worker(task, {{inputs_descriptor, inputs_.file.get()}}, tool);
}

Judgement PreparedPoint::judge(const std::vector<ArrayLayout>& arrays, bool converged,
                               const Descriptor& outputs) {
  return judge_all({{arrays, converged}}, outputs).at(0);
}

std::vector<Judgement> PreparedPoint::judge_all(std::vector<AnswerToCheck> answers,
                                                const Descriptor& outputs) {
  if (!point_.problem->reference.empty() && !reference_arrays_ && why_no_reference_.empty()) {
    run_reference();
  }
  std::vector<Judgement> judgements;
  bench_.lock().take([&] {
    judgements = bench_.workers().perform(
        CheckTask{bench_.catalog().source_of(*point_.problem), point_.point, prepared_,
                  std::move(answers), reference_arrays_},
        {"checking its outputs", point_.measure.prepare_timeout, 0, memory_limit_},
        {{inputs_descriptor, inputs_.file.get()},
         {oracle_descriptor, oracle_.get()},
         {outputs_descriptor, outputs.get()},
         {reference_descriptor, reference_.get()}});
  });
  for (Judgement& judgement :
       std::span(judgements).first(why_no_reference_.empty() ? 0 : judgements.size())) {
    // The checks that remain may convict, but are not all that the problem asks for.
    std::erase_if(judgement.checks, [](const Check& check) { return check.passed(); });
    judgement.advice = fmt::format("there is nothing to compare with until '{}' runs: {}",
                                   point_.problem->reference, why_no_reference_);
  }
  return judgements;
}

void PreparedPoint::judge_ahead(const std::vector<const Snapshot*>& snapshots,
                                const Descriptor& outputs) {
  std::vector<std::string> keys;
  std::vector<AnswerToCheck> answers;
  for (const Snapshot* snapshot : snapshots) {
    if (snapshot->arrays && snapshot->faults.empty() && !verdicts_.contains(snapshot->key())) {
      keys.push_back(snapshot->key());
      answers.push_back({*snapshot->arrays, snapshot->converged});
    }
  }
  try {
    const std::vector<Judgement> judgements =
        keys.empty() ? std::vector<Judgement>{} : judge_all(std::move(answers), outputs);
    for (std::size_t index = 0; index < keys.size(); ++index) {
      verdicts_[keys[index]] = {judgements.at(index), {}};
    }
  } catch (const WorkerFailure& failure) {
    failure.rethrow_if_killed();  // otherwise `verdict_on` finds which of them the check fails on
  }
}

const Verdict& PreparedPoint::verdict_on(const Snapshot& snapshot, const Descriptor& outputs) {
  if (!verdicts_.contains(snapshot.key()) && snapshot.arrays) {
    Verdict verdict{{}, snapshot.faults};
    if (verdict.faults.empty()) {  // poison tells the checks nothing, and might crash them
      verdict.judgement = judge(*snapshot.arrays, snapshot.converged, outputs);
    }
    verdicts_.emplace(snapshot.key(), std::move(verdict));
  }
  return verdicts_.at(snapshot.key());
}

std::vector<std::string> PreparedPoint::judged_keys() const {
  std::vector<std::string> keys;
  keys.reserve(verdicts_.size());
  for (const auto& [key, verdict] : verdicts_) {
    keys.push_back(key);
  }
  return keys;
}

void PreparedPoint::run_reference() {
  try {
    const Implementation& reference =
        bench_.catalog().implementation(point_.problem->name, point_.problem->reference);
    why_no_reference_ = bench_.why_unavailable(reference);
    if (!why_no_reference_.empty()) {
      return;
    }
    VisitTask task =
        task_for({"", &reference, settle_settings(reference, {}, bench_.machine().cpu.threads)},
                 VisitMode::once);
    task.timeout = point_.measure.prepare_timeout;
    const Visit done = visit(task, reference_);
    if (done.declined) {
      why_no_reference_ = *done.declined;
    } else if (!done.snapshots.at(0).faults.empty()) {
      why_no_reference_ = done.snapshots[0].faults[0].detail;
    } else {
      reference_arrays_ = done.snapshots[0].arrays;
    }
  } catch (const InputError& error) {
    why_no_reference_ = error.what();
  } catch (const WorkerFailure& failure) {
    failure.rethrow_if_killed();
    why_no_reference_ = failure.what();
  }
}

void profile_case(const Bench& bench, const Plan& plan, const std::vector<std::string>& tool) {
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
  PreparedPoint(bench, point).visit_in_foreground(planned, tool);
}

}  // namespace twinbench::harness
