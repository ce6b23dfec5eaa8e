// What a case's rounds gave, and when a point has had enough of them.
#pragma once

#include <cstddef>
#include <vector>

#include "base/record.hpp"
#include "spec/spec.hpp"
#include "worker/messages.hpp"

namespace twinbench::harness {

class Rounds {
 public:
  void add(const Visit& visit);

  /// The larger of the two intervals' half-widths over their medians; infinite without intervals.
  [[nodiscard]] double imprecision() const;

  /// Gives the record its times, host memory, energy and flags, if there was a round.
  void summarise(const Measure& measure, CaseRecord& record) const;

 private:
  std::vector<double> start_;
  std::vector<double> setup_;
  std::vector<double> compute_;
  std::vector<double> total_;
  std::vector<double> joules_;
  std::vector<double> host_bytes_;
  std::vector<Flag> flags_;
};

/// Whether a point takes another round, when its `done` rounds have lasted `seconds` and its worst
/// case has this imprecision.
bool wants_another_round(const Measure& measure, std::int64_t done, double seconds,
                         double imprecision);

}  // namespace twinbench::harness
