// One thread's part of each CPU kernel, built for every instruction set.
#pragma once

#include <twinbench/common/instruction_set.hpp>

#include <cstddef>
#include <cstdint>

namespace twinbench::limits {

/// The number of chains that every instruction set takes in whole blocks.
inline constexpr std::size_t chain_grain = 192;

/// `target` is aligned to 64 bytes throughout.
template <InstructionSet set>
struct Kernels {
  static void stream_fill(std::uint32_t* target, std::size_t count, std::uint32_t word);
  static void stream_copy(std::uint32_t* target, const std::uint32_t* source, std::size_t count);

  /// Takes each start through `steps` of x = x * terms[0] + terms[1].
  static void multiply_add(float* target, const float* starts, std::size_t count,
                           const float* terms, std::int64_t steps);
  static void multiply_add(double* target, const double* starts, std::size_t count,
                           const double* terms, std::int64_t steps);
};

}  // namespace twinbench::limits
