#include "run/prepared_point.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"

namespace twinbench::harness {

PreparedPoint::PreparedPoint(const Bench& bench, const PlannedPoint& point)
    : bench_(bench),
      point_(point),
      prepared_(bench.workers().perform(
          PrepareTask{bench.catalog().plugins[point.problem->plugin].path, point.point},
          {"preparing the point", point.measure.prepare_timeout},
          {{inputs_descriptor, inputs_.get()}, {oracle_descriptor, oracle_.get()}})) {}

VisitTask PreparedPoint::task_for(const PlannedCase& planned, VisitMode mode) const {
  VisitTask task;
  task.plugin = bench_.catalog().plugins[planned.implementation->plugin].path;
  task.implementation = *planned.implementation;
  task.python_path = bench_.installation().data() / "python";
  task.point = point_.point;
  task.settings = planned.settings;
  task.prepared = prepared_;
  task.prepared.oracle.clear();
  task.mode = mode;
  task.conditions = point_.measure.conditions;
  task.gpu = bench_.machine().gpu;
  task.min_time = point_.measure.min_time;
  task.timeout = point_.measure.timeout;
  task.housekeeping_timeout = point_.measure.prepare_timeout;
  return task;
}

Visit PreparedPoint::visit(VisitTask task, const Descriptor& outputs) const {
  return perform_visit(std::move(task), {{outputs_descriptor, outputs.get()}});
}

Visit PreparedPoint::visit_after(const PreparedPoint& other, const PlannedCase& planned,
                                 const Descriptor& outputs) const {
  const Descriptor& earlier = other.prepared_.inputs == prepared_.inputs ? other.inputs_ : inputs_;
  return perform_visit(
      task_for(planned, VisitMode::after_other),
      {{outputs_descriptor, outputs.get()}, {reference_descriptor, earlier.get()}});
}

Visit PreparedPoint::perform_visit(VisitTask task, PackDescriptors packs) const {
  packs[inputs_descriptor] = inputs_.get();
  std::optional<TemporaryFolder>
      scratch;  // the host's, so that it goes even if the worker is killed
  if (!task.implementation.command.empty()) {
    task.scratch = scratch.emplace().path();
  }
  constexpr double least_time_to_load = 60;  // a GPU's context, or a large Python package
  return bench_.workers().perform(task, {"loading", std::max(task.timeout, least_time_to_load)},
                                  packs);
}

void PreparedPoint::visit_in_foreground(const PlannedCase& planned) const {
  VisitTask task = task_for(planned, VisitMode::profile);
  task.wants_arrays = false;
  bench_.workers().become_worker(task, {{inputs_descriptor, inputs_.get()}});
}

Judgement PreparedPoint::judge(const std::vector<ArrayLayout>& arrays, bool converged,
                               const Descriptor& outputs) {
  if (!point_.problem->reference.empty() && !reference_arrays_ && why_no_reference_.empty()) {
    run_reference();
  }
  Judgement judgement = bench_.workers().perform(
      CheckTask{bench_.catalog().plugins[point_.problem->plugin].path, point_.point, prepared_,
                arrays, converged, reference_arrays_},
      {"checking its outputs", point_.measure.prepare_timeout},
      {{inputs_descriptor, inputs_.get()},
       {oracle_descriptor, oracle_.get()},
       {outputs_descriptor, outputs.get()},
       {reference_descriptor, reference_.get()}});
  if (!why_no_reference_.empty()) {
    // The checks that remain may convict, but are not all that the problem asks for.
    std::erase_if(judgement.checks, [](const Check& check) { return check.passed(); });
    judgement.advice = fmt::format("there is nothing to compare with until '{}' runs: {}",
                                   point_.problem->reference, why_no_reference_);
  }
  return judgement;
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
    why_no_reference_ = failure.what();
  }
}

}  // namespace twinbench::harness
