// The tasks that run a problem's steps.
#include "worker/process/plugin/problem_steps.hpp"
#include "worker/process/tasks.hpp"
#include "worker/process/tolerance.hpp"

namespace twinbench::harness {

std::vector<Resolution> perform(const ResolveTask& task) {
  const ProblemSteps problem(task.problem);
  std::vector<Resolution> resolutions;
  for (const std::vector<Argument>& parameters : task.points) {
    resolutions.push_back(problem.resolve(parameters));
    if (!resolutions.back().error.empty()) {
      break;
    }
  }
  return resolutions;
}

Prepared perform(const PrepareTask& task) {
  Pack inputs(inputs_descriptor);
  Pack oracle(oracle_descriptor);
  return ProblemSteps(task.problem)
      .prepare(task.point, std::bind_front(&Pack::add, &inputs),
               std::bind_front(&Pack::add, &oracle));
}

std::vector<Judgement> perform(const CheckTask& task) {
  const ProblemSteps problem(task.problem);
  std::vector<Judgement> judgements;
  for (const AnswerToCheck& answer : task.answers) {
    Pack inputs(inputs_descriptor);
    Pack oracle(oracle_descriptor);
    Pack outputs(outputs_descriptor);
    const std::vector<ArrayView> output_views = outputs.map(answer.outputs);
    Judgement& judgement = judgements.emplace_back();
    if (task.reference) {
      Pack reference(reference_descriptor);
      judgement.checks = compare_with_reference(output_views, reference.map(*task.reference),
                                                task.prepared.tolerance);
    }
    problem.check(task.point, answer.converged, inputs.map(task.prepared.inputs),
                  oracle.map(task.prepared.oracle), output_views, judgement);
  }
  return judgements;
}

}  // namespace twinbench::harness
