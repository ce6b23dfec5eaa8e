// The errors that end a command, and the exit codes.
#pragma once

#include <stdexcept>

namespace twinbench::harness {

inline constexpr int exit_ok = 0;
inline constexpr int exit_finding = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_could_not = 3;

/// A bad command line, spec or input file. Every other exception ends with `exit_could_not`.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace twinbench::harness
