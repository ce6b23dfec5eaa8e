// The tasks that run a problem's steps.
#include <fmt/format.h>

#include "base/text.hpp"
#include "worker/process/plugin/abi_reading.hpp"
#include "worker/process/plugin/loaded_plugin.hpp"
#include "worker/process/plugin/plugin_call.hpp"
#include "worker/process/tasks.hpp"
#include "worker/process/tolerance.hpp"

namespace twinbench::harness {
namespace {

template <class Declared>
const Declared& require_declared(const std::vector<Declared>& declared, const std::string& name) {
  const Declared* found = find_by_name(declared, name);
  if (found == nullptr) {
    throw std::invalid_argument(fmt::format("the problem does not declare {}{}", quote(name),
                                            suggest(name, names_of(declared))));
  }
  return *found;
}

void append_new(std::vector<ArrayLayout>& layouts, const ArrayLayout& layout) {
  if (find_by_name(layouts, layout.name) != nullptr) {
    throw std::invalid_argument(quote(layout.name) + " was added already");
  }
  layouts.push_back(layout);
}

Resolution resolve_point(const LoadedPlugin::FoundProblem& problem,
                         const std::vector<Argument>& parameters) {
  Resolution resolution;
  PluginCall step("resolve", problem.table.context, parameters);
  step.handlers.set_value = [&](const TwinbenchValue& given) {
    const std::string name = read_text(given.name);
    const auto kind = require_declared(problem.declared.parameters, name).kind;
    resolution.defaults[name] = read_abi_value(given, kind, name);
  };
  const std::int32_t status = problem.table.resolve(&step.call);
  step.finish(status, status);
  if (status != TWINBENCH_DONE) {
    resolution.error = step.message.empty() ? "these parameters are not valid" : step.message;
    resolution.blamed = step.blamed;
  }
  return resolution;
}

Judgement judge_answer(const LoadedPlugin::FoundProblem& problem, const CheckTask& task,
                       const AnswerToCheck& answer) {
  Pack inputs(inputs_descriptor);
  Pack oracle(oracle_descriptor);
  Pack outputs(outputs_descriptor);
  const std::vector<ArrayView> output_views = outputs.map(answer.outputs);

  Judgement judgement;
  if (task.reference) {
    Pack reference(reference_descriptor);
    judgement.checks = compare_with_reference(output_views, reference.map(*task.reference),
                                              task.prepared.tolerance);
  }
  if (problem.table.check == nullptr) {
    return judgement;
  }
  PluginCall step("the problem's check", problem.table.context, task.point.parameters);
  step.call.seed = task.point.seed;
  step.call.outcome = answer.converged ? TWINBENCH_DONE : TWINBENCH_UNCONVERGED;
  step.call.inputs = step.list(inputs.map(task.prepared.inputs));
  step.call.oracle = step.list(oracle.map(task.prepared.oracle));
  step.call.outputs = step.list(output_views);
  step.handlers.add_check = [&](Check check) {
    require_declared(problem.declared.checks, check.name);
    judgement.checks.push_back(std::move(check));
  };
  step.handlers.add_metric = [&](const TwinbenchValue& given) {
    const std::string name = require_declared(problem.declared.metrics, read_text(given.name)).name;
    const bool own_kind = given.kind == TWINBENCH_INTEGER || given.kind == TWINBENCH_VECTOR;
    judgement.metrics[name] = read_abi_value(given, own_kind ? given.kind : TWINBENCH_REAL, name);
  };
  step.handlers.set_work = [&](Work work) { judgement.work = std::move(work); };
  step.handlers.set_cost = [&](Cost cost) { judgement.cost = cost; };
  step.finish(problem.table.check(&step.call));
  judgement.advice = step.message;
  return judgement;
}

}  // namespace

std::vector<Resolution> perform(const ResolveTask& task) {
  const LoadedPlugin plugin(task.plugin);
  const auto problem = plugin.problem(task.problem);
  std::vector<Resolution> resolutions;
  for (const std::vector<Argument>& parameters : task.points) {
    resolutions.push_back(resolve_point(problem, parameters));
    if (!resolutions.back().error.empty()) {
      break;
    }
  }
  return resolutions;
}

Prepared perform(const PrepareTask& task) {
  const LoadedPlugin plugin(task.plugin);
  const auto problem = plugin.problem(task.point.problem);
  Prepared prepared;
  if (problem.declared.rtol > 0 || problem.declared.atol > 0) {
    prepared.tolerance = {problem.declared.rtol, problem.declared.atol};
  }
  Pack inputs(inputs_descriptor);
  Pack oracle(oracle_descriptor);
  const auto add = [](Pack& pack, std::vector<ArrayLayout>& layouts, ArrayLayout layout) {
    const ArrayView view = pack.add(std::move(layout));
    append_new(layouts, view.layout);
    return view.data;
  };

  PluginCall step("prepare", problem.table.context, task.point.parameters);
  step.call.seed = task.point.seed;
  step.handlers.add_input = [&](ArrayLayout layout) {
    require_declared(problem.declared.inputs, layout.name);
    return add(inputs, prepared.inputs, std::move(layout));
  };
  step.handlers.add_oracle = [&](ArrayLayout layout) {
    return add(oracle, prepared.oracle, std::move(layout));
  };
  step.handlers.add_output = [&](const ArrayLayout& layout) {
    prepared.declared_outputs.push_back(require_declared(problem.declared.outputs, layout.name));
    append_new(prepared.outputs, layout);
  };
  step.handlers.set_tolerance = [&](double rtol, double atol) {
    prepared.tolerance = {rtol, atol};
  };
  step.handlers.set_work = [&](Work work) { prepared.work = std::move(work); };
  step.handlers.set_cost = [&](Cost cost) { prepared.cost = cost; };
  step.finish(problem.table.prepare(&step.call));
  if (prepared.outputs.empty()) {
    throw std::runtime_error("prepare added no output");
  }
  return prepared;
}

std::vector<Judgement> perform(const CheckTask& task) {
  const LoadedPlugin plugin(task.plugin);
  std::vector<Judgement> judgements;
  judgements.reserve(task.answers.size());
  for (const AnswerToCheck& answer : task.answers) {
    judgements.push_back(judge_answer(plugin.problem(task.point.problem), task, answer));
  }
  return judgements;
}

}  // namespace twinbench::harness
