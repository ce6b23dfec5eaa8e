// Gathering the lanes that need more work into whole vectors, and putting the results back. For
// vectors of floats or doubles, in a source like those of <twinbench/common/simd.hpp>.
#pragma once

#include <twinbench/common/simd.hpp>

#include <cstdint>

namespace twinbench::simd {
inline namespace TWINBENCH_SIMD_SET {
namespace detail {

/// For each choice among eight words, where each word of the result comes from.
struct Permutations {
  alignas(8) std::uint8_t compress[256][8];
  alignas(8) std::uint8_t expand[256][8];
};

inline constexpr Permutations permutations = [] {
  Permutations table{};
  for (unsigned chosen = 0; chosen < 256; ++chosen) {
    for (std::uint8_t word = 0, packed = 0; word < 8; ++word) {
      if ((chosen >> word & 1) != 0) {
        table.compress[chosen][packed] = word;
        table.expand[chosen][word] = packed++;
      }
    }
  }
  return table;
}();

// NOLINTBEGIN(portability-simd-intrinsics): vector types have no spelling for these

template <bool compressing>
TWINBENCH_INLINE Words move_words(Words words, std::uint32_t chosen) {
#ifdef __AVX512F__
  const auto source = reinterpret_cast<__m512i>(words);
  return reinterpret_cast<Words>(compressing ? _mm512_maskz_compress_epi32(chosen, source)
                                             : _mm512_maskz_expand_epi32(chosen, source));
#else
  const std::uint8_t* from =
      compressing ? permutations.compress[chosen] : permutations.expand[chosen];
#ifdef __AVX2__
  const __m256i places =
      _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from)));
  return reinterpret_cast<Words>(
      _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(words), places));
#elif defined(__aarch64__)
  return look_up(words, reinterpret_cast<Words>(vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(from))))));
#else
  return Words{words[from[0]], words[from[1]], words[from[2]], words[from[3]]};
#endif
#endif
}

// NOLINTEND(portability-simd-intrinsics)

}  // namespace detail

/// The lanes in which a comparison holds.
class Selection {
 public:
  Selection() = default;

  template <class Condition>
  TWINBENCH_INLINE explicit Selection(Condition condition)
      : words_(lane_bits(reinterpret_cast<Integers>(condition))),
        size_(__builtin_popcount(words_) / (sizeof condition[0] / 4)) {}

  [[nodiscard]] TWINBENCH_INLINE std::size_t size() const { return size_; }

  /// The selected lanes, moved to the front. The other lanes of the result are unspecified.
  template <class Lanes>
  [[nodiscard]] TWINBENCH_INLINE Lanes compress(Lanes lanes) const {
    return reinterpret_cast<Lanes>(
        detail::move_words<true>(reinterpret_cast<Words>(lanes), words_));
  }

  /// The reverse: the first `size()` lanes, moved to the selected places.
  template <class Lanes>
  [[nodiscard]] TWINBENCH_INLINE Lanes expand(Lanes lanes) const {
    return reinterpret_cast<Lanes>(
        detail::move_words<false>(reinterpret_cast<Words>(lanes), words_));
  }

 private:
  std::uint32_t words_;  // a bit for each 32-bit word, so a double has two
  std::uint32_t size_;
};

}  // namespace TWINBENCH_SIMD_SET
}  // namespace twinbench::simd
