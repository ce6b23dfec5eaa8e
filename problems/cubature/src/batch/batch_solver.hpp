// What the batches on both devices share.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "../survey/probe.hpp"
#include "members.hpp"

namespace twinbench::cubature::detail {

/// The room that one slot needs.
struct SlotSizes {
  SlotSizes(const Plan& plan, const Rule& rule);

  int cover_bits;
  int capacity;  ///< 0 if every member needs the whole integrator
  int most_cuts;
  Count pending;
  Count line;  ///< the values on the axes of one region
  Count bytes;
};

class BasicBatchSolver : public BatchSolver {
 public:
  const BatchResult& solve(Integrands integrands, const Box& box, RandomStream stream) final;

 protected:
  BasicBatchSolver(const Plan& plan, std::unique_ptr<Backend> backend);

  /// Fills the results of the members that converge in a slot, and gives those the status
  /// `converged`. `far_pairs` are the points of a `RiseLaunch`.
  virtual void solve_small(Integrands integrands, const Domain& domain,
                           std::span<const double> far_pairs) = 0;
  /// Fills these entries of `result.hard`.
  virtual void solve_hard(Integrands integrands, const Box& box, RandomStream stream,
                          std::span<const std::size_t> members) = 0;

  /// All but the pointers.
  [[nodiscard]] MemberPool pool_for(const Domain& domain) const;

  Plan plan;
  Plan hard_plan;  ///< with what a slot leaves of the budget
  Rule rule;
  SlotSizes sizes;
  BatchResult result;

 private:
  void choose_shared_changes(Integrands integrands, const Box& box);
  [[nodiscard]] std::vector<double> far_pairs(const Box& box) const;

  std::unique_ptr<Backend> backend_;
  Probe probe_;
  std::vector<Change> changes_;
};

}  // namespace twinbench::cubature::detail
