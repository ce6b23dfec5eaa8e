// Which parameters and settings tell a run's cases apart.
#pragma once

#include <map>
#include <set>
#include <string>

#include "record/record.hpp"

namespace twinbench::harness {

/// Those of a case's parameters or settings that its name shows, which are not at their defaults.
Values named_in(const CaseRecord& record, Values values);

/// A label that leaves out a default is ambiguous beside one that shows another value. So a key is
/// shown for all the cases of a problem, or of an implementation, once the name of one has it.
class ShownKeys {
 public:
  explicit ShownKeys(const RunRecord& run);

  [[nodiscard]] Values parameters(const CaseRecord& record) const;
  [[nodiscard]] Values settings(const CaseRecord& record) const;

 private:
  std::map<std::string, std::set<std::string>> keys_;  // by problem, and by problem/implementation
};

/// The entries that both have.
Values common_values(Values left, const Values& right);

}  // namespace twinbench::harness
