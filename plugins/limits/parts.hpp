// What the plugin's sources share.
#pragma once

#include <twinbench/sdk.hpp>

#include <cstdint>

namespace twinbench::limits {

/// The word that a seed stands for. Its bytes differ, so a compiler cannot call memset instead.
inline std::uint32_t fill_word(std::uint64_t seed) {
  constexpr std::uint32_t unequal_bytes = 0x01020304;
  return unequal_bytes + static_cast<std::uint32_t>(seed);
}

void declare_memory(sdk::Plugin& plugin);
void declare_arithmetic(sdk::Plugin& plugin);
void declare_latency(sdk::Plugin& plugin);

sdk::Steps cuda_fill_steps();
sdk::Steps cuda_copy_steps();
sdk::Steps cuda_transfer_steps();
sdk::Steps cuda_multiply_add_steps();
sdk::Steps cuda_launch_steps();

}  // namespace twinbench::limits
