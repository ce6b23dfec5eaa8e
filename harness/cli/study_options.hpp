// What `run`, `tune` and `submit` share: the options that say what of a spec is run, and how they
// end.
#pragma once

#include "cli/command_line.hpp"
#include "study/planned_spec.hpp"

namespace twinbench::harness {

/// Adds --only, --set and --require.
void add_selection_options(CommandLine& line);

/// Adds those, --check-only, --commit, --report and --embed-files.
void add_study_options(CommandLine& line);

void add_embed_option(CommandLine& line);

std::optional<Shard> shard_option(const CommandLine& line);

StudyChoices study_choices(const CommandLine& line);

/// Reads and plans the spec that the line names, and protects its input files. The choices that the
/// line does not make are taken from `earlier`, unless that is null.
PlannedSpec open_study(const CommandLine& line, const RunHeader* earlier);

/// Prints the run, and writes what --json and --report ask for.
void present_run(const RunRecord& run, const CommandLine& line);

/// Answers --dry-run.
int list_cases(const CommandLine& line, const PlannedSpec& study);

}  // namespace twinbench::harness
