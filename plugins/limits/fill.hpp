// The `fill` problem: the speed of writing memory, which bounds any sampler's.
#pragma once

#include <twinbench/sdk.hpp>

#include <cstdint>

namespace twinbench::limits {

/// The word that fills the array. Its bytes differ, so a compiler cannot call memset instead.
inline std::uint32_t fill_word(std::uint64_t seed) {
  constexpr std::uint32_t unequal_bytes = 0x01020304;
  return unequal_bytes + static_cast<std::uint32_t>(seed);
}

sdk::Steps cuda_fill_steps();

}  // namespace twinbench::limits
