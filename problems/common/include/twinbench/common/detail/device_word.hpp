// Philox with fewer instructions on the GPU.
#pragma once

#include <twinbench/common/philox.hpp>

#include <cstdint>

namespace twinbench::detail {

#ifdef __CUDA_ARCH__
/// A word whose wide product is one instruction. From C++'s 64-bit product, nvcc keeps an addition
/// of 0 to the high half, in every round of Philox.
struct DeviceWord {
  std::uint32_t bits;

  __device__ DeviceWord operator^(DeviceWord other) const { return {bits ^ other.bits}; }
  __device__ DeviceWord operator^(std::uint32_t key) const { return {bits ^ key}; }

  friend __device__ WideProduct<DeviceWord> multiply_wide(DeviceWord word, std::uint32_t factor) {
    return {{__umulhi(word.bits, factor)}, {word.bits * factor}};
  }
};
#endif

/// The same words as `philox`.
template <class Word>
TWINBENCH_INLINE PhiloxBlock<Word> lean_philox(const PhiloxBlock<Word>& at, std::uint64_t key) {
#ifdef __CUDA_ARCH__
  const auto block = philox<DeviceWord>({{at.x}, {at.y}, {at.z}, {at.w}}, key);
  return {block.x.bits, block.y.bits, block.z.bits, block.w.bits};
#else
  return philox(at, key);
#endif
}

}  // namespace twinbench::detail
