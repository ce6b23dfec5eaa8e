// Which of an implementation's settings is the fastest right one, at one point.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

/// The cases that ended with one status other than `passed`.
struct Failures {
  Status status = Status::wrong;
  std::size_t count = 0;
  Values shared{};  ///< the values that they all have, among the settings that vary
  std::string first_reason{};
};

struct BestSettings {
  CaseRecord example;  ///< the winner, if there is one
  bool has_winner = false;
  TimeKind time = TimeKind::compute;
  std::size_t tried = 0;
  std::vector<Values> ties{};  ///< from the fastest
  /// The defaults' time over the winner's, if they were timed and passed.
  std::optional<Estimate> gain{};
  bool is_default = false;
  std::vector<Failures> failures{};

  /// Of the winner.
  [[nodiscard]] const Timing& timing() const { return *example.timing(time); }
};

/// The winner is the case that passed with the least median. A tie is one that is within 1% of it,
/// or whose paired rounds cannot be told from the winner's. `cases` are of one implementation, and
/// at least one. `defaults` may be null, and need not be among them. Where the device's time is
/// wanted and a timed case lacks it, the compute time is judged.
BestSettings best_settings(std::span<const CaseRecord> cases, const CaseRecord* defaults,
                           TimeKind wanted);

/// For each point and implementation with several settings. A setting must pass with every seed.
std::vector<BestSettings> best_settings(const RunRecord& run);

/// The values that all of `some` have, among the settings that differ between those of `all`.
Values shared_settings(const std::vector<const CaseRecord*>& some, std::span<const CaseRecord> all);

}  // namespace twinbench::harness
