// Runs on one machine take turns, a worker at a time, so that none disturbs another's rounds. They
// meet at a lock file, whose locks end with their process however it ends.
#pragma once

#include <functional>

#include "base/files.hpp"

namespace twinbench::harness {

class MachineLock {
 public:
  /// Unless it `waits`, it only notices other runs.
  explicit MachineLock(bool waits);

  /// Calls `work` in this process's turn, and says whether another run worked meanwhile all the
  /// same. Waiting is announced once, and given up for good if a turn does not come for long.
  bool take(const std::function<void()>& work);

 private:
  [[nodiscard]] bool set_lock(int place, short kind) const;
  [[nodiscard]] bool others_are_working() const;
  void wait_for(int place);

  Descriptor file_;
  bool waits_;
  bool said_waiting_ = false;
  bool said_overlap_ = false;
};

}  // namespace twinbench::harness
