// Finds the commit that made a case slower, or wrong.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commits/project.hpp"

namespace twinbench::harness {

struct Bisection {
  ComparedCase whole;  ///< from the good commit to the bad one
  Culprit culprit{};
  std::optional<Estimate> ratio{};  ///< across the candidates
};

/// `whole` has shown the case to be slower at `bad`, or to have stopped passing. A commit is named
/// only if new rounds show that of it against its parent. The `suspects` are tried first.
Bisection bisect_case(Project& project, const std::string& good, const std::string& bad,
                      const CaseKey& key, const ComparedCase& whole,
                      const std::vector<std::string>& suspects = {});

/// Compares every case, and bisects for the one that changed most. The names are as a user gives
/// them. Throws `InputError` unless `good` is an ancestor of `bad`.
Bisection bisect(Project& project, const std::string& good, const std::string& bad);

}  // namespace twinbench::harness
