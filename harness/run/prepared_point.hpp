// A point whose inputs, oracle and reference outputs are ready, and the workers that use them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "plan/plan.hpp"
#include "run/bench.hpp"

namespace twinbench::harness {

/// Everything here throws `WorkerFailure` if its worker fails.
class PreparedPoint {
 public:
  /// Runs the problem's `prepare`. Both arguments must outlive this object.
  PreparedPoint(const Bench& bench, const PlannedPoint& point);

  [[nodiscard]] const Prepared& prepared() const { return prepared_; }

  /// A task for one visit to a case, to be adjusted and given to `visit`.
  [[nodiscard]] VisitTask task_for(const PlannedCase& planned, VisitMode mode) const;

  /// New outputs are added to the pack `outputs`.
  [[nodiscard]] Visit visit(VisitTask task, const Descriptor& outputs) const;

  /// One call that follows a call with the seed and, if their shapes agree, the inputs of `other`.
  [[nodiscard]] Visit visit_after(const PreparedPoint& other, const PlannedCase& planned,
                                  const Descriptor& outputs) const;

  /// `tool` is a command to put in front of the worker, or empty.
  [[noreturn]] void visit_in_foreground(const PlannedCase& planned,
                                        const std::vector<std::string>& tool) const;

  /// Checks arrays that lie in the pack `outputs`. The first use runs the problem's reference
  /// implementation, if it names one.
  Judgement judge(const std::vector<ArrayLayout>& arrays, bool converged,
                  const Descriptor& outputs);

 private:
  [[nodiscard]] Visit perform_visit(VisitTask task, PackDescriptors packs) const;
  void run_reference();

  const Bench& bench_;
  const PlannedPoint& point_;
  double memory_limit_;
  Descriptor inputs_ = memory_file();
  Descriptor oracle_ = memory_file();
  Descriptor reference_ = memory_file();
  Prepared prepared_;
  std::optional<std::vector<ArrayLayout>> reference_arrays_;
  std::string why_no_reference_;
};

}  // namespace twinbench::harness
