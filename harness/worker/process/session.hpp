// The steps that every kind of visit takes with an implementation, each with its timeout.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "worker/process/device/instruments.hpp"
#include "worker/process/plugin/runner.hpp"
#include "worker/process/tasks.hpp"

namespace twinbench::harness {

class Session {
 public:
  /// Starts the device.
  Session(const VisitTask& visit_task, Runner& visited, Instruments& its_instruments,
          const Announce& announce);

  /// Sets the implementation up with the task's present settings, and makes its arrays.
  void set_up();

  /// Gives the implementation these inputs, on the host.
  void load(const std::vector<ArrayView>& inputs);

  /// Puts the inputs on the device, and makes `seed` that of the calls that follow.
  void upload(std::uint64_t seed);

  void poison(std::byte pattern);

  /// Tells the host that calls follow, which may take `grace` seconds more than one may.
  void announce_calls(double grace = 0) const;

  void call(Phase phase, std::int64_t calls = 1) { runner.call(phase, calls, seed_); }

  /// One untimed call, on outputs that hold `pattern`.
  void call_once(std::byte pattern);

  /// Adds a snapshot of the last call's outputs to the result. With `hands_over`, outputs that are
  /// new to the host go into the outputs pack.
  Snapshot& observe(bool hands_over);

  /// Announces work of the harness's own, such as allocating, copying and hashing.
  void housekeeping(const char* activity) const;

  void tear_down();

  /// Tears the implementation down, and gives the result.
  Visit finish();

  const VisitTask& task;
  Runner& runner;
  Instruments& instruments;
  Visit result;

 private:
  void slow_step(const char* activity) const;
  Outputs fetch_outputs();
  std::vector<Check> confirm_unwritten(const std::vector<ArrayView>& suspects);

  const Announce& announce_;
  std::vector<std::string> known_keys_;
  std::uint64_t seed_ = 0;
};

}  // namespace twinbench::harness
