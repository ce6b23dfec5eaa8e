// The checks on differential evolution's operators, from a run's last generation.
#pragma once

#include <span>
#include <vector>

#include "point.hpp"
#include "proportions.hpp"

namespace twinbench::genetic::detail {

class TrialChecks {
 public:
  TrialChecks(const Answer& answer, Oracle oracle);
  void add(std::size_t run, const Population& before, const Population& after);
  void report(double slack) const;

 private:
  /// What the outputs say of one individual.
  struct Duel {
    std::size_t run;
    std::size_t place;
    std::span<const double> trial;
    std::span<const std::int32_t> donors;
    std::span<const double> controls;  ///< the weight and the rate: before, of the trial, and after
  };

  void add_donors(const Duel& duel);
  void add_genes(const Duel& duel, const Population& before);
  void add_controls(const Duel& duel);
  void add_survivor(const Duel& duel, const Population& before, const Population& after);

  const Answer& answer_;
  Oracle oracle_;
  Faults lineage_;
  Faults survival_;
  Proportions donors_;
  std::vector<Proportion*> donor_shares_;
  Proportion& like_other_run_;
  std::span<const std::int32_t> other_donors_;
  Proportions crossover_;
  std::vector<Proportion*> crossed_;  ///< for each watched gene, at low rates and at high ones
  Proportion& crossed_pairs_;
  Proportions adaptation_;
  std::vector<Proportion*>
      renewals_;  ///< for the weight and then the rate: all, and below each quartile
  Proportion& both_renewed_;
};

}  // namespace twinbench::genetic::detail
