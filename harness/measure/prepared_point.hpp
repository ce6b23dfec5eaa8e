// A point whose inputs, oracle and reference outputs are ready, and the workers that use them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "measure/bench.hpp"
#include "plan/plan.hpp"

namespace twinbench::harness {

/// What is known about one set of outputs, whichever cases gave it.
struct Verdict {
  Judgement judgement;
  std::vector<Check> faults;

  /// Why each check that failed did so; empty if none did.
  [[nodiscard]] std::string failures() const;
};

/// Arrays in a pack of their own.
struct PackedArrays {
  Descriptor file = memory_file();
  std::vector<ArrayLayout> layouts{};
};

/// Everything here throws `WorkerFailure` if its worker fails.
class PreparedPoint {
 public:
  /// Runs the problem's `prepare`. `bench` must outlive this object.
  PreparedPoint(const Bench& bench, PlannedPoint point);

  [[nodiscard]] const Bench& bench() const { return bench_; }
  [[nodiscard]] const PlannedPoint& point() const { return point_; }
  [[nodiscard]] const PackedArrays& inputs() const { return inputs_; }
  [[nodiscard]] const Prepared& prepared() const { return prepared_; }

  /// A task for one visit to a case, to be adjusted and given to `visit`. It may compile the case.
  [[nodiscard]] VisitTask task_for(const PlannedCase& planned, VisitMode mode) const;

  /// New outputs are added to the pack `outputs`. `other_inputs` are for a trial.
  [[nodiscard]] Visit visit(VisitTask task, const Descriptor& outputs,
                            const PackedArrays* other_inputs = nullptr,
                            const OnPart& on_part = {}) const;

  /// `tool` is a command to put in front of the worker, or empty.
  [[noreturn]] void visit_in_foreground(const PlannedCase& planned,
                                        const std::vector<std::string>& tool) const;

  /// Checks arrays that lie in the pack `outputs`. The first use runs the problem's reference
  /// implementation, if it names one.
  Judgement judge(const std::vector<ArrayLayout>& arrays, bool converged,
                  const Descriptor& outputs);

  /// The same for a snapshot, which needs its arrays unless its key has been judged already.
  const Verdict& verdict_on(const Snapshot& snapshot, const Descriptor& outputs);

  /// Works out in one worker what `verdict_on` will give for these, which is faster for many.
  void judge_ahead(const std::vector<const Snapshot*>& snapshots, const Descriptor& outputs);

  [[nodiscard]] std::vector<std::string> judged_keys() const;

  [[nodiscard]] double memory_limit() const { return memory_limit_; }

 private:
  std::vector<Judgement> judge_all(std::vector<AnswerToCheck> answers, const Descriptor& outputs);
  void run_reference();

  const Bench& bench_;
  PlannedPoint point_;
  double memory_limit_;
  PackedArrays inputs_;
  Descriptor oracle_ = memory_file();
  Descriptor reference_ = memory_file();
  Prepared prepared_;
  std::optional<std::vector<ArrayLayout>> reference_arrays_;
  std::string why_no_reference_;
  std::map<std::string, Verdict> verdicts_;  // by the snapshot's key
};

/// Turns this process into a worker that calls the plan's only case once, under `tool` if that is
/// not empty.
[[noreturn]] void profile_case(const Bench& bench, const Plan& plan,
                               const std::vector<std::string>& tool);

}  // namespace twinbench::harness
