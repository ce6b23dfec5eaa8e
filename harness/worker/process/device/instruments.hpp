// What a visit arranges and observes around its calls: cores, caches, memory, energy, and the
// state of the GPU.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "worker/process/device/cache_flusher.hpp"
#include "worker/process/device/cupti.hpp"
#include "worker/process/device/nvml.hpp"
#include "worker/process/device/peak_memory.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

/// A visit calls these functions in the order in which they stand.
class Instruments {
 public:
  /// Places threads if the task asks, so it comes before the plugin and its runtime are loaded.
  explicit Instruments(const VisitTask& task);

  void after_start();
  void after_setup();

  /// Null unless calls are timed with cold caches.
  [[nodiscard]] const CacheFlusher* flusher() const { return flusher_ ? &*flusher_ : nullptr; }

  /// Runs `timed`, which makes `calls` calls, and gives the GPU's joules for each if they can be
  /// told.
  std::optional<double> meter(std::int64_t calls, const std::function<void()>& timed) const;

  /// Straight after timed calls: adds what is disturbing the GPU.
  void add_flags(std::vector<Flag>& flags) const;

  /// Starts to trace the GPU, unless that has begun. Where it cannot, it gives null and the reason.
  const Cupti* cupti(std::string& why_not);

  void before_teardown();
  [[nodiscard]] Memory memory() const;

 private:
  const VisitTask& task_;
  bool on_gpu_;
  std::vector<int> cores_;
  std::optional<Nvml> nvml_;
  std::optional<Cupti> cupti_;
  std::string why_no_cupti_;
  std::optional<CacheFlusher> flusher_;
  std::optional<DeviceMemoryWatch> device_watch_;
  std::optional<std::int64_t> device_bytes_;
  std::int64_t host_bytes_after_setup_ = 0;
};

}  // namespace twinbench::harness
