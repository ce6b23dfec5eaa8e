// The standard output and standard error of the program.
#pragma once

#include <string_view>

namespace twinbench::harness {

/// Writes to standard output, and throws if that fails.
void print_output(std::string_view text);

/// Writes to standard error, with control characters spelt out.
void print_message(std::string_view text);

/// Writes a line that starts with "twinbench: warning: " to standard error.
void print_warning(std::string_view text);

}  // namespace twinbench::harness
