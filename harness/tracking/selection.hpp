// The part of a store's history that a command looks at.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tracking/comparison.hpp"
#include "tracking/gate.hpp"

namespace twinbench::harness {

struct HistorySelection {
  HistorySource source;
  std::vector<std::string> only{};  ///< globs
  double threshold = default_threshold;
  std::filesystem::path accepted = default_acceptances_file;
  bool accepted_must_exist = false;

  /// Throws `InputError` if there are series, and `only` matches none.
  [[nodiscard]] History load() const;

  /// The verdicts on `history`, with the changes that had been accepted by `until`.
  [[nodiscard]] std::vector<Assessment> assess(const History& history) const;
};

/// The entries that accept what `assessments` report in the series that match `globs`. Throws
/// `InputError` if a glob finds nothing to accept.
std::vector<Acceptance> findings_to_accept(std::span<const Assessment> assessments,
                                           const std::vector<std::string>& globs,
                                           const std::string& note);

}  // namespace twinbench::harness
