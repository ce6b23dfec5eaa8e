// A spec with the choices of a command line, planned for the plugins and the machine at hand.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/bench.hpp"

namespace twinbench::harness {

/// What of a spec is run, and what its record says.
struct StudyChoices {
  std::vector<std::string> overrides;  ///< KEY=VALUE
  std::vector<std::string> only;       ///< globs
  std::vector<std::string> required;   ///< devices and implementations that must not be missing
  bool check_only = false;
  bool embed_files = false;
  std::optional<std::string> commit;
  std::optional<Shard> shard;

  /// Takes the choices that were not made from a run that is to go on.
  void inherit(const RunHeader& earlier);
};

struct PlannedSpec {
  /// `spec` has been read with the overrides of `choices`. Throws `InputError` if it cannot be
  /// planned, or if something that is required is unknown.
  PlannedSpec(StudyChoices chosen, Spec read, Bench opened);
  PlannedSpec(PlannedSpec&&) = default;  // a copy's plan would point into the original's bench

  [[nodiscard]] RunHeader new_header() const;

  /// Throws if this machine or this plan lacks something that is required.
  void check_requirements() const;

  StudyChoices choices;
  Spec spec;
  Bench bench;
  Plan plan;
};

/// Whether the run is of the spec in that file: by its path, or else by its text.
bool is_run_of(const RunHeader& header, const Spec& spec);

/// The exit code for a finished run. Throws if the run did not do its job: every case was skipped,
/// or every case of a device or an implementation that is `required`.
int exit_code_of(const RunRecord& run, const std::vector<std::string>& required);

}  // namespace twinbench::harness
