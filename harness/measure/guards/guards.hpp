// The timed calls all have the same seed and inputs, so an implementation could skip the work and
// still give the right answer. The guards call it with others. docs/guards.md has the method.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "measure/guards/trials.hpp"

namespace twinbench::harness {

/// What a case's pilot showed.
struct PilotFindings {
  std::string digest;
  double call_seconds = 0;
  std::size_t output_bytes = 0;
  bool own_transfers = false;
};

struct GuardFindings {
  std::optional<Check> fault{};
  std::optional<Flag> flag{};  ///< a wrong answer that could not be brought about again
  bool follows_seed = true;    ///< its outputs change if only the seed does
};

/// `challenge` is from `prepare_challenge`, and may serve all the cases of the point. Throws
/// `WorkerFailure` if the implementation fails on inputs that its problem has made.
GuardFindings guard_case(PreparedPoint& own, const PlannedCase& planned, const PilotFindings& pilot,
                         const Challenge& challenge);

}  // namespace twinbench::harness
