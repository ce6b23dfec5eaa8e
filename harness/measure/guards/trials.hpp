// What the guards are made of: seeds and inputs that no implementation has seen, and visits that
// call an implementation with them.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>

#include "measure/prepared_point.hpp"

namespace twinbench::harness {

/// It differs from run to run, since a cache on disk may outlast a run.
std::uint64_t unseen_seed();

/// A seed, and inputs with the shapes of a point's own.
struct Challenge {
  std::uint64_t seed = 0;
  std::shared_ptr<const PackedArrays> inputs{};  ///< null for the point's own
  std::shared_ptr<PreparedPoint> judge{};        ///< null if no check knows the answer

  [[nodiscard]] TrialCall call() const { return {seed, inputs != nullptr}; }
};

/// The point as its problem prepares it from an unseen seed. Where that fails or gives other
/// shapes, the challenge is only the seed, and has no judge.
Challenge prepare_challenge(const PreparedPoint& own);

/// The point's inputs with small changes, which the problem may not allow: reals are scaled, or
/// else two whole numbers change places. The challenge has no inputs if none could be changed.
Challenge perturb_inputs(const PreparedPoint& own);

/// What a trial gave.
struct TrialResult {
  Visit visit;
  Descriptor outputs = memory_file();

  /// The snapshot of a call, counted from 0.
  const Snapshot& operator[](std::size_t call) const { return visit.snapshots.at(call); }

  /// What the checks of `point` have against the outputs of a call that was `kept`.
  [[nodiscard]] std::string failures(std::size_t call, PreparedPoint& point) const;
};

/// Throws `WorkerFailure`. `timeout` is for one call, where it is to be below the point's.
TrialResult run_trial(const PreparedPoint& own, const PlannedCase& planned, Trial trial,
                      const Challenge& challenge = {}, double timeout = HUGE_VAL);

}  // namespace twinbench::harness
