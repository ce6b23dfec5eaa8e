// The SIMD forms of the shared arithmetic, for tests to compare with the scalar ones.
#pragma once

#include <twinbench/common/instruction_set.hpp>
#include <twinbench/common/philox.hpp>

#include <cstdint>

#include "special_values.hpp"

namespace twinbench::tests {

/// `first` and `count` are multiples of 64.
template <InstructionSet set>
void simd_words(RandomStream stream, std::uint64_t first, std::uint32_t* words, std::size_t count);

/// Replaces each value with the function of it. `count` is a multiple of 16.
template <InstructionSet set>
void simd_math(MathFunction function, float* values, std::size_t count);
template <InstructionSet set>
void simd_math(MathFunction function, double* values, std::size_t count);

/// The known answers published with Random123, by D. E. Shaw Research: counter, key and result.
struct KnownAnswer {
  PhiloxBlock<std::uint32_t> counter;
  std::uint64_t key;
  PhiloxBlock<std::uint32_t> result;
};

inline constexpr std::array<KnownAnswer, 3> known_answers{
    {{{0, 0, 0, 0}, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
     {{~0U, ~0U, ~0U, ~0U}, ~0ULL, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
     {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
      0x299f31d0a4093822,
      {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}}};

}  // namespace twinbench::tests
