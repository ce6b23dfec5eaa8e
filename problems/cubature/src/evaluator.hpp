// How the integrators on the host get the values at their points.
#pragma once

#include <twinbench/common/detail/counting.hpp>
#include <twinbench/common/detail/ranges.hpp>

#include "refiner.hpp"

namespace twinbench::cubature::detail {

using twinbench::detail::balanced_team_ranges;
using twinbench::detail::round_up;
using twinbench::detail::whole_team_ranges;

/// A rule's work on a batch of regions. Its items are the slices of each in turn.
struct RuleJob {
  const Task* task;
  const Rule* rule;
  const Interval* intervals;
  const int* members;  ///< the place in `intervals` of each region of the batch
  Count regions;
  int slice_length;  ///< a multiple of `block_multiple`
  RuleValues found;
};

struct LatticeJob {
  const Task* task;
  const LatticePass* pass;
  const AxisMap* maps;
  int components;
  LatticeSum* sums;  ///< by item and component
  double* kept;      ///< in training: by region, component and point
};

class Evaluator {
 public:
  virtual ~Evaluator() = default;

  virtual void apply_rule(const RuleJob& job) = 0;
  virtual void sample(const LatticeJob& job) = 0;
};

inline constexpr int plain_block = 8 * block_multiple;

/// One point after another. It also serves to find where the integrand was not finite.
class PlainEvaluator final : public Evaluator {
 public:
  PlainEvaluator(const Plan& plan, BlockFunction function);

  void apply_rule(const RuleJob& job) override;
  void sample(const LatticeJob& job) override;

  /// The first point that is not finite, of one region of a batch or of one item; or -1.
  Count find_fault(const RuleJob& job, Count member);
  Count find_fault(const LatticeJob& job, int item);

 private:
  template <class Locate, class Use>
  void visit(const Task& task, Count first, Count end, const Locate& locate, const Use& use);

  int components_;
  BlockFunction function_;
  std::vector<double> points_;
  std::vector<double> values_;
};

/// SIMD and threads, over blocks of `block` points, or with 0 of as many as suit the cache.
std::unique_ptr<Evaluator> block_evaluator(const Plan& plan, BlockFunction function, CpuOptions cpu,
                                           int block);

/// What the integrators on the host share.
struct Host {
  Evaluator* evaluator;
  PlainEvaluator* plain;
  int threads;
};

std::unique_ptr<Refiner> host_adaptive(const Plan& plan, Count memory, Host host);
std::unique_ptr<Strata> host_strata(const Plan& plan, const StrataLimits& limits, Host host);

/// With no `evaluator`, the plain one does all the work.
std::unique_ptr<Backend> host_backend(const Plan& plan, BlockFunction function,
                                      std::unique_ptr<Evaluator> evaluator, int threads);

}  // namespace twinbench::cubature::detail
