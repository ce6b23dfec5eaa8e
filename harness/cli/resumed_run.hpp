// Finding the run that `run` is to go on with.
#pragma once

#include <optional>

#include "cli/command_line.hpp"

namespace twinbench::harness {

/// That of --resume, or the one in the file of --journal; absent if the run is a new one. Throws
/// `InputError` if there is none to resume, or it cannot be resumed.
std::optional<RunRecord> find_resumed_run(const CommandLine& line);

}  // namespace twinbench::harness
