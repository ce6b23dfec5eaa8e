// Philox with fewer instructions with AVX2.
#pragma once

#include <twinbench/common/philox.hpp>

#include <cstdint>

namespace twinbench::detail {

#if defined(TWINBENCH_DETAIL_X86_LANES) && defined(__AVX2__)
/// Lanes whose wide product comes out with the middle two of every four exchanged, which takes five
/// instructions in place of seven. A round of Philox makes x and y from the product of z, and z and
/// w from that of x. So if z and w begin exchanged, they stay so, and x and y stay in order.
struct CrossedWords {
  using Bits = std::uint32_t __attribute__((vector_size(32)));
  Bits bits;

  TWINBENCH_INLINE static Bits crossed(Bits bits) {
    return __builtin_shufflevector(bits, bits, 0, 2, 1, 3, 4, 6, 5, 7);
  }

  TWINBENCH_INLINE CrossedWords operator^(CrossedWords other) const { return {bits ^ other.bits}; }
  TWINBENCH_INLINE CrossedWords operator^(std::uint32_t key) const { return {bits ^ key}; }

  // NOLINTBEGIN(portability-simd-intrinsics): vector types have no spelling for these
  TWINBENCH_INLINE friend WideProduct<CrossedWords> multiply_wide(CrossedWords word,
                                                                  std::uint32_t factor) {
    constexpr int high_halves = 0xDD;
    constexpr int low_halves = 0x88;
    const __m256i factors = _mm256_set1_epi32(static_cast<int>(factor));
    const auto words = reinterpret_cast<__m256i>(word.bits);
    const __m256 even = _mm256_castsi256_ps(_mm256_mul_epu32(words, factors));
    const __m256 odd = _mm256_castsi256_ps(_mm256_mul_epu32(_mm256_srli_epi64(words, 32), factors));
    return {{reinterpret_cast<Bits>(_mm256_shuffle_ps(even, odd, high_halves))},
            {reinterpret_cast<Bits>(_mm256_shuffle_ps(even, odd, low_halves))}};
  }
  // NOLINTEND(portability-simd-intrinsics)
};
#endif

/// The same words as `philox`.
template <class Word>
TWINBENCH_INLINE PhiloxBlock<Word> lean_philox(const PhiloxBlock<Word>& at, std::uint64_t key) {
#if defined(TWINBENCH_DETAIL_X86_LANES) && defined(__AVX2__)
  if constexpr (std::is_same_v<Word, CrossedWords::Bits>) {
    const auto block = philox<CrossedWords>(
        {{at.x}, {at.y}, {CrossedWords::crossed(at.z)}, {CrossedWords::crossed(at.w)}}, key);
    return {block.x.bits, block.y.bits, CrossedWords::crossed(block.z.bits),
            CrossedWords::crossed(block.w.bits)};
  }
#endif
  return philox(at, key);
}

}  // namespace twinbench::detail
