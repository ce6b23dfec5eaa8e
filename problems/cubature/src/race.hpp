// One method at work on one domain, or in `automatic` two, each held against the other.
#pragma once

#include <memory>
#include <vector>

#include "refiner.hpp"

namespace twinbench::cubature::detail {

struct Outcome {
  Progress progress;
  Method method;
  std::vector<double> where;  ///< the working coordinates of a value that was not finite
};

class Race {
 public:
  Race(const Plan& plan, Backend& backend);

  /// In `automatic`, gives the rule a head start and has the sampler glance at the whole domain.
  /// True if that finds the mass so concentrated that more of it may lie unseen.
  bool begin(const Task& task, const Goal& goal);
  void lower_budget(Count by) { goal_.limit -= by; }
  Outcome finish();

  [[nodiscard]] Count spent() const;

 private:
  struct Candidate {
    Method method;
    std::unique_ptr<Refiner> refiner;
    Task task{};
    Progress progress{};
    bool stuck = false;  ///< its last turn did nothing

    [[nodiscard]] bool failed() const { return progress.status == Status::non_finite; }
    /// Whether it sees no need for more work, or no use in it.
    [[nodiscard]] bool is_done() const {
      return converged() || progress.status == Status::rounding;
    }
    [[nodiscard]] bool converged() const { return progress.status == Status::converged; }
    [[nodiscard]] bool has_estimate() const { return is_finite(progress.totals[0].error); }
    /// A lattice's point takes about this many times as long as a rule's, for a cheap integrand.
    [[nodiscard]] double price() const { return method == Method::adaptive ? 1 : 4; }
    [[nodiscard]] double cost() const {
      return price() * static_cast<double>(progress.evaluations);
    }
  };

  void enter(Method method, Count memory);
  void give_head_start(Candidate& rule);
  bool glance();
  [[nodiscard]] double shortfall(const Candidate& candidate) const;
  [[nodiscard]] double rank(const Candidate& candidate) const;
  [[nodiscard]] bool contradicts(const Candidate& witness, const Candidate& claimant) const;
  [[nodiscard]] bool is_due(const Candidate& other, const Candidate& leader) const;
  void take_turn(Candidate& candidate, double until, bool doubted);
  Candidate* find_winner(Candidate& leader, Candidate& other) const;
  Candidate& run();
  Candidate& give_up(Candidate& leader, const Candidate& other) const;

  Plan plan_;
  Backend& backend_;
  std::vector<Candidate> candidates_;
  SamplingRefiner* sampler_ = nullptr;  ///< the last candidate's
  Goal goal_{};
  bool is_settled_ = false;   ///< by the rule's head start
  double least_witness_ = 0;  ///< the cost that a witness must reach
};

}  // namespace twinbench::cubature::detail
