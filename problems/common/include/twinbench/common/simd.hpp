// Vector types and memory operations for a source that twinbench_add_simd_sources builds once for
// each instruction set. Such a source must leave no inline function or template out of line unless
// it is in an unnamed namespace, so it keeps clear of standard containers and algorithms.
#pragma once

#include <twinbench/common/instruction_set.hpp>
#include <twinbench/common/lanes.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/common/portable.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

#ifndef TWINBENCH_SIMD_SET
#error "add this source with twinbench_add_simd_sources"
#endif

namespace twinbench::simd {
inline namespace TWINBENCH_SIMD_SET {

inline constexpr InstructionSet instruction_set = InstructionSet::TWINBENCH_SIMD_SET;

/// The number of 32-bit lanes in a vector.
inline constexpr std::size_t width = std::size_t{4} << static_cast<int>(instruction_set);

using Words = std::uint32_t __attribute__((vector_size(4 * width)));
using Integers = std::int32_t __attribute__((vector_size(4 * width)));
using Floats = float __attribute__((vector_size(4 * width)));
using Doubles = double __attribute__((vector_size(4 * width)));
using HalfIntegers = std::int32_t __attribute__((vector_size(2 * width)));  ///< one for each double

template <class Lanes, class Element>
TWINBENCH_INLINE Lanes load(const Element* source) {
  Lanes lanes;
  __builtin_memcpy(&lanes, source, sizeof lanes);
  return lanes;
}

template <class Lanes, class Element>
TWINBENCH_INLINE void store(Element* target, Lanes lanes) {
  __builtin_memcpy(target, &lanes, sizeof lanes);
}

// NOLINTBEGIN(portability-simd-intrinsics): vector types have no spelling for these

/// Stores without reading the cache line first, which pays for arrays far larger than the cache.
/// `target` is aligned to a vector. Call `finish_streaming` before another thread reads it.
template <class Lanes, class Element>
TWINBENCH_INLINE void store_streaming(Element* target, Lanes lanes) {
#if defined(__AVX512F__)
  _mm512_stream_si512(reinterpret_cast<__m512i*>(target), reinterpret_cast<__m512i>(lanes));
#elif defined(__AVX2__)
  _mm256_stream_si256(reinterpret_cast<__m256i*>(target), reinterpret_cast<__m256i>(lanes));
#elif defined(__x86_64__)
  _mm_stream_si128(reinterpret_cast<__m128i*>(target), reinterpret_cast<__m128i>(lanes));
#else
  store(target, lanes);
#endif
}

TWINBENCH_INLINE void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

/// `table[index]` for each lane. Indices are below 2^31.
TWINBENCH_INLINE Words gather(const std::uint32_t* table, Words index) {
#if defined(__AVX512F__)
  return reinterpret_cast<Words>(_mm512_mask_i32gather_epi32(
      _mm512_setzero_si512(), 0xFFFF, reinterpret_cast<__m512i>(index), table, sizeof *table));
#elif defined(__AVX2__)
  return reinterpret_cast<Words>(_mm256_i32gather_epi32(
      reinterpret_cast<const int*>(table), reinterpret_cast<__m256i>(index), sizeof *table));
#else
  return Words{table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

/// The same from a table that is one vector long, which is far faster.
TWINBENCH_INLINE Words look_up(Words table, Words index) {
#if defined(__AVX512F__)
  return reinterpret_cast<Words>(_mm512_maskz_permutexvar_epi32(
      0xFFFF, reinterpret_cast<__m512i>(index), reinterpret_cast<__m512i>(table)));
#elif defined(__AVX2__)
  return reinterpret_cast<Words>(_mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(table),
                                                             reinterpret_cast<__m256i>(index)));
#elif defined(__aarch64__)
  const Words byte_places = index * 0x04040404 + 0x03020100;
  return reinterpret_cast<Words>(
      vqtbl1q_u8(reinterpret_cast<uint8x16_t>(table), reinterpret_cast<uint8x16_t>(byte_places)));
#else
  return Words{table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

/// A bit for each lane in which `condition`, the result of a comparison, holds.
TWINBENCH_INLINE std::uint32_t lane_bits(Integers condition) {
#if defined(__AVX512F__)
  return _mm512_movepi32_mask(reinterpret_cast<__m512i>(condition));
#elif defined(__AVX2__)
  return static_cast<std::uint32_t>(_mm256_movemask_ps(reinterpret_cast<__m256>(condition)));
#elif defined(__x86_64__)
  return static_cast<std::uint32_t>(_mm_movemask_ps(reinterpret_cast<__m128>(condition)));
#elif defined(__aarch64__)
  return vaddvq_u32(reinterpret_cast<uint32x4_t>(condition & Integers{1, 2, 4, 8}));
#else
  return (condition[0] & 1) | (condition[1] & 2) | (condition[2] & 4) | (condition[3] & 8);
#endif
}

// NOLINTEND(portability-simd-intrinsics)

namespace detail {

/// Within every group of four lanes, alternates runs of `run` lanes from one half of each vector.
template <std::size_t run, std::size_t half, std::size_t... lane>
TWINBENCH_INLINE Words interleave(Words left, Words right, std::index_sequence<lane...> /*lanes*/) {
  return __builtin_shufflevector(left, right,
                                 (lane / 4 * 4 + half * 2 + (run == 1 ? lane % 4 / 2 : lane % 2) +
                                  (lane / run % 2) * width)...);
}

template <std::size_t... lane>
TWINBENCH_INLINE Words block_offsets(std::index_sequence<lane...> /*lanes*/) {
  return Words{(lane % 4 * (width / 4) + lane / 4)...};
}

template <std::size_t first, std::size_t... lane>
TWINBENCH_INLINE HalfIntegers every_second(Integers all, std::index_sequence<lane...> /*lanes*/) {
  return __builtin_shufflevector(all, all, (first + 2 * lane)...);
}

}  // namespace detail

TWINBENCH_INLINE HalfIntegers even_lanes(Words words) {
  return detail::every_second<0>(reinterpret_cast<Integers>(words),
                                 std::make_index_sequence<width / 2>());
}

TWINBENCH_INLINE HalfIntegers odd_lanes(Words words) {
  return detail::every_second<1>(reinterpret_cast<Integers>(words),
                                 std::make_index_sequence<width / 2>());
}

/// The number of words that `random_words` gives.
inline constexpr std::size_t batch = 4 * width;

/// Words `first` to `first + batch - 1` of a stream's layer 0, in order through x, y, z and w.
/// `first` is a multiple of `batch`.
TWINBENCH_INLINE PhiloxBlock<Words> random_words(RandomStream stream, std::uint64_t first) {
  // The blocks are dealt to the lanes so that transposing within groups of four lanes, which is
  // cheap, puts the words in order.
  constexpr std::make_index_sequence<width> lanes;
  const std::uint64_t block = first / 4;
  const PhiloxBlock<Words> words = philox<Words>(
      {detail::block_offsets(lanes) + static_cast<std::uint32_t>(block),
       Words{} + static_cast<std::uint32_t>(block >> 32), Words{} + stream.id, Words{}},
      stream.seed);
  const Words xy_low = detail::interleave<1, 0>(words.x, words.y, lanes);
  const Words xy_high = detail::interleave<1, 1>(words.x, words.y, lanes);
  const Words zw_low = detail::interleave<1, 0>(words.z, words.w, lanes);
  const Words zw_high = detail::interleave<1, 1>(words.z, words.w, lanes);
  return {detail::interleave<2, 0>(xy_low, zw_low, lanes),
          detail::interleave<2, 1>(xy_low, zw_low, lanes),
          detail::interleave<2, 0>(xy_high, zw_high, lanes),
          detail::interleave<2, 1>(xy_high, zw_high, lanes)};
}

}  // namespace TWINBENCH_SIMD_SET
}  // namespace twinbench::simd
