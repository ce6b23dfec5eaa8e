// Sums and maxima across the lanes of a warp, all of which must call them.
#pragma once

#include <twinbench/common/lanes.hpp>

namespace twinbench::detail::warps {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned whole_warp = 0xFFFFFFFF;

__device__ __forceinline__ unsigned lane() {
  return threadIdx.x % warp_size;
}

/// Keeps the compiler from folding a value into each sum that uses it.
__device__ __forceinline__ std::uint32_t opaque(std::uint32_t value) {
  asm("" : "+r"(value));
  return value;
}

template <class Number>
__device__ __forceinline__ Number warp_sum(Number value) {
  TWINBENCH_UNROLL
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(whole_warp, value, distance);
  }
  return value;
}

/// No lane may hold NaN.
template <class Number>
__device__ __forceinline__ Number warp_maximum(Number value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_same_v<Number, float>) {
    // It maps a float's bits to an integer in the same order, and back.
    const auto ordered = [](int bits) { return bits ^ (bits >> 31 & 0x7FFFFFFF); };
    return __int_as_float(ordered(__reduce_max_sync(whole_warp, ordered(__float_as_int(value)))));
  } else if constexpr (sizeof(Number) == 4) {
    return __reduce_max_sync(whole_warp, value);
  } else
#endif
  {
    TWINBENCH_UNROLL
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      value = maximum(value, __shfl_xor_sync(whole_warp, value, distance));
    }
    return value;
  }
}

/// The sum over this lane and those before it.
template <class Integer>
__device__ __forceinline__ Integer warp_running_sum(Integer value) {
  TWINBENCH_UNROLL
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    if constexpr (sizeof(Integer) == 4) {
      // The shuffle itself says whether there was such a lane, which C++ cannot ask.
      asm volatile(
          "{.reg .pred found; .reg .u32 earlier; shfl.sync.up.b32 earlier|found, %0, %1, 0, -1;"
          " @found add.u32 %0, %0, earlier;}"
          : "+r"(value)
          : "r"(distance));
    } else {
      const Integer earlier = __shfl_up_sync(whole_warp, value, distance);
      value += lane() >= distance ? earlier : 0;
    }
  }
  return value;
}

template <class Number>
__device__ __forceinline__ Number from_last_lane(Number value) {
  return __shfl_sync(whole_warp, value, warp_size - 1);
}

}  // namespace twinbench::detail::warps
