// The memory of one input or output, on the host and, if there is one, on the device.
#pragma once

#include <cstddef>

#include "base/arrays.hpp"
#include "worker/process/device/cuda_driver.hpp"

namespace twinbench::harness {

class Buffer {
 public:
  /// `driver` is null for the CPU. With `fenced`, a known pattern lies before and after the array.
  /// A GPU's array has a copy on the host, which is pinned unless `pageable`.
  Buffer(ArrayLayout layout, const CudaDriver* driver, bool fenced, bool pageable);

  [[nodiscard]] const ArrayLayout& layout() const { return layout_; }
  [[nodiscard]] ArrayView on_host() const { return {layout_, host_.get() + fence_}; }
  [[nodiscard]] ArrayView on_device() const { return {layout_, device_.get() + fence_}; }

  [[nodiscard]] const Mapping& memory(bool on_device) const { return on_device ? device_ : host_; }

  // On the CPU the two sides are one, and the copies do nothing. On a GPU they are queued.
  void upload() const;
  void download(std::size_t bytes) const;
  void fill_device(std::byte value) const;

  /// The number of bytes in the fence before or after the array that have been changed.
  [[nodiscard]] std::size_t breaches_before() const { return breaches(0); }
  [[nodiscard]] std::size_t breaches_after() const { return breaches(fence_ + bytes_); }

 private:
  [[nodiscard]] std::size_t breaches(std::size_t offset) const;

  ArrayLayout layout_;
  const CudaDriver* driver_;
  std::size_t bytes_;
  std::size_t fence_;
  Mapping host_;
  Mapping device_;
};

}  // namespace twinbench::harness
