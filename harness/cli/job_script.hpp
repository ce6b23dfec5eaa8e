// The script that each task of a submission's job array runs.
#pragma once

#include <string>

#include "cli/command_line.hpp"
#include "store/submission.hpp"

namespace twinbench::harness {

/// Every name in it is quoted for the shell.
std::string job_script(const Submission& submission, const CommandLine& line);

}  // namespace twinbench::harness
