// What a history is made of: a subject, observed on an occasion. Runs and imported files both
// come down to these.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/timestamp.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

using Labels = std::map<std::string, std::string>;

/// The unit of every time in a history.
inline constexpr const char* seconds_unit = "s";

/// A run, or a moment in an imported file.
struct Occasion {
  std::string origin;  ///< unique, and the same each time that a file is imported
  Timestamp time = 0;
  std::string commit{};
  std::string suite{};    ///< equal for runs that set out to measure the same; empty if imported
  std::string machine{};  ///< its kind
  bool complete = true;
  bool dirty = false;  ///< the code had changes that were not committed
  /// Its `time`; or if its commit was measured after later ones, a moment before those.
  Timestamp place = 0;
};

/// What was measured, on what, and how.
struct Subject {
  std::string name;
  std::string machine{};  ///< its kind: the hardware, whatever the host is called
  std::string method{};
  std::string unit{};
  Labels parameters{};  ///< as resolved; a file's includes its hash
  Labels marks{};       ///< the driver, the compiler and such, whose changes keep the series

  auto operator<=>(const Subject&) const = default;
};

struct Observation {
  Status status = Status::passed;
  std::optional<double> value{};  ///< of a run's case, the compute time
  std::optional<double> total{};  ///< the time with transfers
  std::int64_t seed = 0;
  bool tolerated = false;
  std::string digest{};
  std::string reason{};
  std::vector<std::string> flags{};  ///< the kinds of those that spoil its value, in order
  std::optional<double> device{};    ///< the device's own time
  std::string paired{};              ///< a `Pairing` as JSON, if there is one

  /// An imported value has no transfers, so it serves as the total too.
  [[nodiscard]] std::optional<double> value_of(TimeKind kind) const {
    if (kind == TimeKind::device) {
      return device;
    }
    return kind == TimeKind::total && value && total ? total : value;
  }
};

Occasion occasion_of(const RunHeader& header);

Subject subject_of(const RunHeader& header, const CaseRecord& record);

Observation observation_of(const CaseRecord& record);

/// The first parameter that both have, with different values. One that only one has was added or
/// removed at its default, since the cases' names would differ otherwise.
std::optional<std::string> conflicting_parameter(const Labels& one, const Labels& other);

}  // namespace twinbench::harness
