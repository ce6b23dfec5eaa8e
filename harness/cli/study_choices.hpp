// The options that say what of a spec is run, which `run` and `submit` share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command_line.hpp"

namespace twinbench::harness {

/// --only, --set, --check-only, --require, --commit and --report
void add_study_options(CommandLine& line);

void add_embed_option(CommandLine& line);

/// Warns of each file that is too large for that.
void embed_files_if_asked(const CommandLine& line, const Plan& plan, RunHeader& header);

struct StudyChoices {
  /// Those that the line does not give are taken from `earlier`, if that is not null.
  StudyChoices(const CommandLine& line, const RunHeader* earlier);

  /// A new run's header.
  [[nodiscard]] RunHeader header(const Bench& bench, const Spec& spec, const Plan& plan) const;

  std::vector<std::string> overrides;
  std::vector<std::string> only;
  bool check_only;
  std::optional<std::string> commit;
  std::optional<Shard> shard;
};

/// Whether the run is of the spec in that file: by its path, or else by its text.
bool is_run_of(const RunHeader& header, const Spec& spec);

/// Throws `InputError` for a --require that names no device or implementation.
void check_required_names(const CommandLine& line, const Bench& bench);

/// Also throws for one that this machine or this plan cannot meet.
void check_requirements(const CommandLine& line, const Bench& bench, const Plan& plan);

}  // namespace twinbench::harness
