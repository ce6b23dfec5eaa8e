// The most memory that a visit holds.
#pragma once

#include <cstdint>
#include <optional>
#include <thread>

#include "worker/process/device/nvml.hpp"

namespace twinbench::harness {

/// The peak of this process's resident memory so far, in bytes.
std::int64_t own_peak_bytes();

/// The same for the largest of its children that have ended.
std::int64_t child_peak_bytes();

/// Looks at the GPU's memory every millisecond from a thread of its own, so that it also sees
/// what a call allocates and frees. That thread would disturb a round.
class DeviceMemoryWatch {
 public:
  explicit DeviceMemoryWatch(const Nvml& nvml);

  /// The most that was in use beyond what was at the start.
  std::optional<std::int64_t> finish();

 private:
  void look();

  const Nvml& nvml_;
  std::optional<std::int64_t> at_start_;
  std::int64_t peak_;
  std::jthread thread_;
};

}  // namespace twinbench::harness
