// Times and checks many settings of an implementation in one worker, and outlives those that crash.
#pragma once

#include <cstddef>
#include <span>

#include "measure/guards/guards.hpp"
#include "measure/prepared_point.hpp"

namespace twinbench::harness {

/// A case that is being tuned.
struct Contestant {
  PlannedCase planned;
  CaseRecord record;
  bool tried = false;
  double seconds = 0;   ///< from its latest visit, of the kind that is judged
  bool traced = false;  ///< that is the GPU's own time
  PilotFindings first_visit{};

  [[nodiscard]] bool is_sound() const { return record.status == Status::passed; }
};

struct ScreeningPace {
  TimeKind time = TimeKind::device;
  double min_time = 0;  ///< of the timed calls of one visit
  double timeout = 0;   ///< for one call
};

/// Visits the first contestants in one worker, and as many more as have the same build and fit into
/// `seconds`. Returns how many it has settled, which is at least one.
std::size_t screen_some(PreparedPoint& prepared, std::span<Contestant* const> contestants,
                        const ScreeningPace& pace, double seconds);

/// Visits them all, in this order.
void screen_all(PreparedPoint& prepared, std::span<Contestant* const> contestants,
                const ScreeningPace& pace);

}  // namespace twinbench::harness
