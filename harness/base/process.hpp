// Child processes. Commands are lists of words, and never pass through a shell.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace twinbench::harness {

struct Launch {
  std::vector<std::string> command;  ///< the first word is looked up in PATH
  /// Our descriptor for each of the child's. Those of 0 to 2 that are left out are /dev/null.
  std::map<int, int> descriptors{};
  std::map<std::string, std::optional<std::string>> environment{};  ///< set, or removed
  std::filesystem::path folder{};  ///< where it starts, if not here
  bool own_group = true;           ///< it leads a process group, all of which ends with it
};

/// Owns a running child: the destructor kills it and waits.
class Process {
 public:
  /// Throws `std::system_error` if the command cannot be started.
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { finish(); }

  /// Waits up to `seconds` for the child to end by itself.
  [[nodiscard]] bool ends_within(double seconds) const;

  /// Sleeps until the child ends.
  void wait() const;

  /// What it and its descendants hold of the machine's memory now, if that is more than `limit`.
  /// A page that they share counts once.
  [[nodiscard]] std::optional<double> bytes_held_over(double limit) const;

  /// Kills what is still running, and returns the child's status as `waitpid` gives it.
  int finish();

 private:
  pid_t id_ = 0;
  bool own_group_;
  std::optional<int> status_;
};

/// Replaces this process with the command. Descriptors that `launch` does not name stay open.
[[noreturn]] void become(const Launch& launch);

/// "crashed with SIGSEGV (Segmentation fault)", "exited with code 3".
std::string describe_end(int status);

/// Whether a process with this status was stopped from outside, and not by a fault of its own.
bool was_killed(int status);

struct Captured {
  int status = 0;  ///< as `waitpid` gives it
  std::string out;
  std::string err;
};

/// Runs a command to its end, or for `seconds`. Throws `std::system_error` if it cannot be started.
Captured capture(Launch launch, double seconds);

/// What a command prints, or nothing if it cannot be run or fails.
std::optional<std::string> output_of(const std::vector<std::string>& command);

/// Makes this process the parent of descendants whose own parents end.
void adopt_orphans();

/// This process's children. A shell that starts it with `exec` may have left it some.
std::vector<pid_t> child_processes();

/// Kills and reaps every child but those `spared`, and the orphans that their deaths hand over.
void kill_children(const std::vector<pid_t>& spared);

}  // namespace twinbench::harness
