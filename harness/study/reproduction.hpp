// A recorded run against its repetition.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/differences.hpp"
#include "plan/catalog.hpp"

namespace twinbench::harness {

enum class Bits : std::uint8_t {
  same,
  different,
  free,  ///< they differ, and the implementation does not promise otherwise
  not_compared,
};

struct Repetition {
  const CaseRecord* recorded = nullptr;
  const CaseRecord* now = nullptr;  ///< null if the case is not in the new run
  const CaseRecord* witness =
      nullptr;  ///< whose bits were compared: `now`, or one that claims its bits
  Bits bits = Bits::not_compared;
  std::string note{};
  std::optional<Estimate> ratio{};  ///< of compute times, the new over the recorded, if both passed

  /// Its bits changed against a promise, or it has become wrong or has failed.
  [[nodiscard]] bool is_finding() const {
    return bits == Bits::different ||
           (now != nullptr && now->is_finding() && !recorded->is_finding());
  }
};

/// It points into both runs.
struct Reproduction {
  const RunHeader* recorded = nullptr;
  const RunHeader* now = nullptr;
  std::vector<Repetition> cases;
  std::vector<Difference> differences;
};

/// A repetition for each recorded case; if `partial`, only for those that the new run has.
Reproduction compare_repetition(const RunRecord& recorded, const RunRecord& now,
                                const Catalog& catalog, bool partial);

}  // namespace twinbench::harness
