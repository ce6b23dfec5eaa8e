// Operations that mean the same for a scalar and for each lane of a compiler vector type, so that
// arithmetic written over a type parameter serves plain loops, SIMD code and the GPU.
#pragma once

#include <twinbench/common/portable.hpp>

#include <cstdint>
#include <type_traits>

// A compiler for GPUs sees only the scalar forms.
#if !defined(__CUDACC__) && !defined(__HIP__) && !defined(__SYCL_DEVICE_ONLY__)
#ifdef __x86_64__
#define TWINBENCH_DETAIL_X86_LANES
#ifdef __AVX2__
#include <immintrin.h>
#else
#include <emmintrin.h>
#endif
#elif defined(__aarch64__)
#define TWINBENCH_DETAIL_NEON_LANES
#include <arm_neon.h>
#endif
#endif

namespace twinbench {

/// `when_true` in the lanes where `condition`, the result of a comparison, holds.
template <class Condition, class Lanes>
TWINBENCH_INLINE Lanes select(Condition condition, Lanes when_true, Lanes when_false) {
  return condition ? when_true : when_false;
}

/// It and `maximum` are plain comparisons, so they give `right` if either is NaN.
template <class Lanes>
TWINBENCH_INLINE Lanes minimum(Lanes left, Lanes right) {
  return left < right ? left : right;
}

template <class Lanes>
TWINBENCH_INLINE Lanes maximum(Lanes left, Lanes right) {
  return left > right ? left : right;
}

template <class Word>
struct WideProduct {
  Word high;
  Word low;
};

/// Both halves of the 64-bit product of unsigned 32-bit lanes and `factor`.
template <class Word>
TWINBENCH_INLINE WideProduct<Word> multiply_wide(Word word, std::uint32_t factor) {
  if constexpr (std::is_arithmetic_v<Word>) {
#ifdef __CUDA_ARCH__
    // One instruction. From C++'s 64-bit product, or from __umulhi, nvcc often makes two.
    WideProduct<Word> product;
    asm("{.reg .u64 wide; mul.wide.u32 wide, %2, %3; mov.b64 {%0, %1}, wide;}"
        : "=r"(product.low), "=r"(product.high)
        : "r"(word), "r"(factor));
    return product;
#else
    const std::uint64_t product = std::uint64_t{word} * factor;
    return {static_cast<Word>(product >> 32), static_cast<Word>(product)};
#endif
#ifdef TWINBENCH_DETAIL_X86_LANES
    // x86 multiplies the even lanes into 64 bits, so the odd ones take a second instruction.
#ifdef __AVX512F__
  } else if constexpr (sizeof(Word) == 64) {
    constexpr __mmask16 odd_lanes = 0xAAAA;
    constexpr __mmask16 even_lanes = 0x5555;
    const __m512i factors = _mm512_set1_epi32(static_cast<int>(factor));
    const auto words = reinterpret_cast<__m512i>(word);
    const __m512i swapped = _mm512_maskz_shuffle_epi32(0xFFFF, words, _MM_PERM_CDAB);
    const __m512i even = _mm512_maskz_mul_epu32(0xFF, words, factors);
    const __m512i odd = _mm512_maskz_mul_epu32(0xFF, swapped, factors);
    return {reinterpret_cast<Word>(_mm512_mask_shuffle_epi32(odd, even_lanes, even, _MM_PERM_CDAB)),
            reinterpret_cast<Word>(_mm512_mask_shuffle_epi32(even, odd_lanes, odd, _MM_PERM_CDAB))};
#endif
#ifdef __AVX2__
  } else if constexpr (sizeof(Word) == 32) {
    constexpr int odd_lanes = 0xAA;
    constexpr int swap_pairs = 0xB1;
    const __m256i factors = _mm256_set1_epi32(static_cast<int>(factor));
    const auto words = reinterpret_cast<__m256i>(word);
    const __m256i even = _mm256_mul_epu32(words, factors);
    const __m256i odd = _mm256_mul_epu32(_mm256_shuffle_epi32(words, swap_pairs), factors);
    const __m256i high = _mm256_blend_epi32(_mm256_shuffle_epi32(even, swap_pairs), odd, odd_lanes);
    const __m256i low = _mm256_blend_epi32(even, _mm256_shuffle_epi32(odd, swap_pairs), odd_lanes);
    return {reinterpret_cast<Word>(high), reinterpret_cast<Word>(low)};
#endif
  } else if constexpr (sizeof(Word) == 16) {
    const __m128i factors = _mm_set1_epi32(static_cast<int>(factor));
    const auto words = reinterpret_cast<__m128i>(word);
    const auto even = reinterpret_cast<Word>(_mm_mul_epu32(words, factors));
    const auto odd = reinterpret_cast<Word>(_mm_mul_epu32(_mm_srli_epi64(words, 32), factors));
    return {__builtin_shufflevector(even, odd, 1, 5, 3, 7),
            __builtin_shufflevector(even, odd, 0, 4, 2, 6)};
#elif defined(TWINBENCH_DETAIL_NEON_LANES)
  } else if constexpr (sizeof(Word) == 16) {
    const auto words = reinterpret_cast<uint32x4_t>(word);
    const uint32x4_t first = vreinterpretq_u32_u64(vmull_n_u32(vget_low_u32(words), factor));
    const uint32x4_t second = vreinterpretq_u32_u64(vmull_high_n_u32(words, factor));
    return {reinterpret_cast<Word>(vuzp2q_u32(first, second)),
            reinterpret_cast<Word>(vuzp1q_u32(first, second))};
#endif
  } else if constexpr (sizeof(Word) == 8) {
    const WideProduct<std::uint32_t> first = multiply_wide<std::uint32_t>(word[0], factor);
    const WideProduct<std::uint32_t> second = multiply_wide<std::uint32_t>(word[1], factor);
    return {Word{first.high, second.high}, Word{first.low, second.low}};
  } else {
    WideProduct<Word> product{};
    for (unsigned lane = 0; lane < sizeof(Word) / sizeof(factor); ++lane) {
      const WideProduct<std::uint32_t> one = multiply_wide<std::uint32_t>(word[lane], factor);
      product.high[lane] = one.high;
      product.low[lane] = one.low;
    }
    return product;
  }
}

}  // namespace twinbench
