// The guard against draws that ignore the seed. They pass every statistical check, so it takes a
// second implementation, whose draws do follow the seed, to show that they should differ.
#pragma once

#include <optional>
#include <vector>

#include "measure/guards/trials.hpp"

namespace twinbench::harness {

class SeedGuard {
 public:
  /// `followers` are the point's cases that passed, and whose outputs changed with the seed.
  SeedGuard(const PreparedPoint& own, std::vector<PlannedCase> followers);

  /// For a case that gave the same outputs under two seeds. Throws `WorkerFailure`.
  std::optional<Check> examine(const PlannedCase& suspect);

 private:
  [[nodiscard]] std::optional<PlannedCase> choose_witness(const PlannedCase& suspect) const;
  [[nodiscard]] bool shows_draws(const PlannedCase& witness) const;

  const PreparedPoint& own_;
  std::vector<PlannedCase> followers_;
  std::optional<bool> outputs_are_draws_;
};

}  // namespace twinbench::harness
