// Empties a device's caches, by passing more than they hold through them.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "worker/process/device/cuda_driver.hpp"

namespace twinbench::harness {

class CacheFlusher {
 public:
  /// For the GPU, or for `cores`, whose private caches it empties too.
  CacheFlusher(bool gpu, std::vector<int> cores);

  /// Returns when the device is idle.
  void flush() const;

  /// What it holds of the host's memory.
  [[nodiscard]] std::size_t host_bytes() const { return driver_ ? 0 : bytes_; }

 private:
  std::unique_ptr<CudaDriver> driver_;
  std::vector<int> cores_;
  std::size_t bytes_ = 0;
  Mapping filler_;
};

}  // namespace twinbench::harness
