// Ctrl-C and the other requests to stop, as an exception at a moment of our choosing.
#pragma once

#include <exception>

namespace twinbench::harness {

class Interrupted : public std::exception {
 public:
  explicit Interrupted(int signal) : signal_(signal) {}

  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }

  /// What a shell gives for a program that the signal ended.
  [[nodiscard]] int exit_code() const { return 128 + signal_; }

 private:
  int signal_;
};

/// From now on, the first SIGINT, SIGTERM or SIGHUP is only noted. One that is ignored stays so.
void note_interruptions();

void throw_if_interrupted();

/// Sleeps, and throws `Interrupted` if one comes.
void pause_for(double seconds);

}  // namespace twinbench::harness
