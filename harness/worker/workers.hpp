// The host's side: starts a worker for a task, watches it, and leaves nothing of it behind.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "worker/messages.hpp"

namespace twinbench::harness {

/// A worker crashed, hung or reported an error. The message has the cause and the end of what the
/// worker printed.
class WorkerFailure : public std::runtime_error {
 public:
  explicit WorkerFailure(const std::string& reason, bool timed_out = false)
      : std::runtime_error(reason), timed_out_(timed_out) {}

  [[nodiscard]] bool timed_out() const { return timed_out_; }

  /// A worker that was killed from outside has shown nothing, so its failure is not passed over.
  void rethrow_if_killed() const {
    if (tells_of_a_kill(what())) {
      throw WorkerFailure(*this);
    }
  }

 private:
  bool timed_out_;
};

/// The reason for a worker that held more than its limit.
std::string describe_excess(double bytes, double limit);

/// The packs to hand over, by the worker's number for each.
using PackDescriptors = std::map<int, int>;

class Workers {
 public:
  /// From here on, a child that this process did not have already is killed after each task.
  explicit Workers(std::filesystem::path program);

  /// Runs one task in a new process. `start` holds until the worker announces another stage.
  /// Throws `WorkerFailure` or `Interrupted`.
  template <class Task>
  [[nodiscard]] typename Task::Reply perform(const Task& task, const Stage& start,
                                             const PackDescriptors& packs = {}) const {
    return Codec<typename Task::Reply>::decode(
        exchange(Task::name, Codec<Task>::encode(task), start, packs));
  }

  /// Turns this process into a worker, so that a profiler or debugger that started it sees the
  /// plugin run. With a `tool`, it becomes that command, followed by the worker's.
  [[noreturn]] void become_worker(const VisitTask& task, const PackDescriptors& packs,
                                  const std::vector<std::string>& tool) const;

 private:
  [[nodiscard]] std::string exchange(std::string_view task, const std::string& request,
                                     const Stage& start, const PackDescriptors& packs) const;
  [[nodiscard]] std::string exchange_once(std::string_view task, const std::string& request,
                                          const Stage& start, const PackDescriptors& packs) const;
  [[nodiscard]] Launch launch(std::string_view task, const PackDescriptors& packs) const;

  std::filesystem::path program_;
  std::vector<pid_t> earlier_children_;
};

}  // namespace twinbench::harness
