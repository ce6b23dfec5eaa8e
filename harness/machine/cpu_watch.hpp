// Whether anything else uses the CPU.
#pragma once

#include <chrono>
#include <filesystem>

namespace twinbench::harness {

/// Compares the machine between two moments at which this process has no worker.
class CpuWatch {
 public:
  /// Starts watching. Tests give a `root` of their own for /proc.
  explicit CpuWatch(std::filesystem::path root = "/");

  struct Load {
    bool visible = false;  ///< some sandboxes show no activity at all
    bool busy = false;
    double cores = 0;  ///< that others used on average, with what a hypervisor took
  };

  /// Since the start, leaving out this process and those of its children that have ended.
  [[nodiscard]] Load load() const;

 private:
  struct Moment {
    std::chrono::steady_clock::time_point time;
    double busy_seconds = 0;
    double own_seconds = 0;
    long others_running = 0;
  };

  [[nodiscard]] Moment look() const;

  std::filesystem::path root_;
  Moment start_;
};

}  // namespace twinbench::harness
