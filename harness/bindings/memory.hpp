// Arrays that a binding holds, on the host or on the GPU.
#pragma once

#include <cstdint>

#include "bindings/conversion.hpp"
#include "worker/process/device/cuda_driver.hpp"

namespace twinbench::harness {

/// A dense array, and what keeps its memory alive if that is twinbench's.
struct HeldArray {
  ArrayView view;
  bool on_device = false;
  Mapping owner{};
};

/// The driver that all loaded problems share, with its context made current on this thread.
const CudaDriver& shared_driver();

/// It may be freed from any thread.
HeldArray allocate_held(const ArrayLayout& layout, bool on_device);

/// As `convert`, from either device.
void copy_to_host(const StridedArray& source, const StridedArray& target);

/// A new copy of `source`, with elements of `type`.
HeldArray held_copy(const StridedArray& source, std::int32_t type, bool on_device = false);

}  // namespace twinbench::harness
