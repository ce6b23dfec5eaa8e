// How `run` and `submit` end.
#pragma once

#include "cli/command_line.hpp"

namespace twinbench::harness {

/// Throws if the run did not do its job: all was skipped, or all of what --require names.
int exit_code_of(const RunRecord& run, const CommandLine& line);

/// Prints the run, and writes what --json and --report ask for.
void present_run(const RunRecord& run, const CommandLine& line);

}  // namespace twinbench::harness
