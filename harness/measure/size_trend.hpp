// Foreseeing, from smaller sizes, that a case would pass its timeout.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "plan/plan.hpp"

namespace twinbench::harness {

class SizeTrend {
 public:
  /// `seconds` is the time of one call, or infinity if it timed out.
  void record(const PlannedPoint& point, const PlannedCase& planned, double seconds);

  /// Why the case should be skipped as too slow, if it should.
  [[nodiscard]] std::optional<std::string> too_slow(const PlannedPoint& point,
                                                    const PlannedCase& planned) const;

 private:
  /// Seconds by size, for each set of cases that differ only in that size.
  std::map<std::string, std::map<double, double>> seconds_;
};

}  // namespace twinbench::harness
