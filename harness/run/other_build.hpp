// Runs another build's implementations and this one's in turns.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/point_run.hpp"

namespace twinbench::harness {

/// Both sides run in this build's workers, on its inputs and under its checks. Each has its own
/// defaults for settings, since those are part of what is compared.
class OtherBuild {
 public:
  /// `folder` is a build tree, an installation, a checkout with `build/`, or a plugin path. Throws
  /// `InputError` if it has no plugin, or its plugins refuse the spec.
  OtherBuild(const Bench& ours, const std::filesystem::path& folder, const Spec& spec,
             const std::vector<std::string>& only);

  /// A message for each of its files that could not be loaded.
  [[nodiscard]] const std::vector<std::string>& unusable() const { return unusable_; }

  [[nodiscard]] bool has(const PlannedCase& planned) const {
    return counterparts_.contains(planned.name);
  }

  /// The records of its case and then of ours, whose rounds were taken side by side. It has the
  /// case.
  [[nodiscard]] std::vector<CaseRecord> run_beside(const PlannedPoint& point,
                                                   const PlannedCase& planned,
                                                   const PointOptions& options,
                                                   SizeTrend& trend) const;

 private:
  struct Counterpart {
    Implementation implementation;  // with its plugin's place in `both_`
    std::vector<Argument> settings;
    std::int32_t revision = 0;
  };

  std::optional<Bench> both_;
  std::map<std::string, Counterpart> counterparts_;  // by the case's name
  std::vector<std::string> unusable_;
};

}  // namespace twinbench::harness
