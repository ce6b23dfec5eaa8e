// What a case's rounds gave, and when a point has had enough of them.
#pragma once

#include <cstddef>
#include <vector>

#include "record/record.hpp"
#include "spec/spec.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

class Rounds {
 public:
  /// Sets what the round with this number gave. It is the next one, or one that is retaken.
  void put(std::size_t round, Visit visit);

  /// Whether something disturbed that round.
  [[nodiscard]] bool is_flagged(std::size_t round) const;

  /// The larger of the two intervals' half-widths over their medians; infinite without intervals.
  [[nodiscard]] double imprecision() const;

  /// Gives the record its times, kernels, host memory, energy and flags, if there was a round.
  void summarise(const Measure& measure, CaseRecord& record) const;

 private:
  void summarise_device_time(CaseRecord& record) const;
  [[nodiscard]] std::vector<double> each(double Visit::* seconds) const;
  [[nodiscard]] std::vector<Flag> flags() const;

  std::vector<Visit> visits_;
};

/// Whether a point takes another round, when its `done` rounds have lasted `seconds` and its worst
/// case has this imprecision.
bool wants_another_round(const Measure& measure, std::int64_t done, double seconds,
                         double imprecision);

}  // namespace twinbench::harness
