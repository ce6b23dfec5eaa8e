// The host's side: starts a worker for a task, watches it, and leaves nothing of it behind.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

/// The reason for a worker that held more than its limit.
std::string describe_excess(double bytes, double limit);

/// The packs to hand over, by the worker's number for each.
using PackDescriptors = std::map<int, int>;

/// Takes each result that a worker sends ahead of its reply.
using OnPart = std::function<void(Visit)>;

class Workers {
 public:
  /// From here on, a child that this process did not have already is killed after each task.
  /// `cores` is the number that a scheduler has granted, if one has.
  explicit Workers(std::filesystem::path program, std::optional<std::int64_t> cores = {});

  /// Sets a variable of the environment for every later worker.
  void set_variable(const std::string& name, const std::string& value) { variables_[name] = value; }

  /// Runs one task in a new process. `start` holds until the worker announces another stage.
  /// Throws `WorkerFailure` or `Interrupted`.
  template <class Task>
  [[nodiscard]] typename Task::Reply perform(const Task& task, const Stage& start,
                                             const PackDescriptors& packs = {},
                                             const OnPart& on_part = {}) const {
    return Codec<typename Task::Reply>::decode(
        exchange(Task::name, Codec<Task>::encode(task), start, packs, on_part));
  }

  /// Turns this process into a worker, so that a profiler or debugger that started it sees the
  /// plugin run. With a `tool`, it becomes that command, followed by the worker's.
  [[noreturn]] void become_worker(const VisitTask& task, const PackDescriptors& packs,
                                  const std::vector<std::string>& tool) const;

 private:
  [[nodiscard]] std::string exchange(std::string_view task, const std::string& request,
                                     const Stage& start, const PackDescriptors& packs,
                                     const OnPart& on_part) const;
  [[nodiscard]] std::string exchange_once(std::string_view task, const std::string& request,
                                          const Stage& start, const PackDescriptors& packs,
                                          const OnPart& on_part) const;
  [[nodiscard]] Launch launch(std::string_view task, const PackDescriptors& packs) const;

  std::filesystem::path program_;
  std::optional<std::int64_t> cores_;
  std::map<std::string, std::optional<std::string>> variables_;
  std::vector<pid_t> earlier_children_;
};

}  // namespace twinbench::harness
