#include "simd_kernels.hpp"

#include <twinbench/common/real_lanes.hpp>
#include <twinbench/common/simd.hpp>

namespace twinbench::limits {
namespace {

/// Two units with a latency of four or five cycles need ten at once, and AVX2 has 16 registers.
constexpr std::size_t vectors_at_once = 12;

template <class Lanes, class Real>
void run_chains(Real* target, const Real* starts, std::size_t count, const Real* terms,
                std::int64_t steps) {
  constexpr std::size_t block = vectors_at_once * sizeof(Lanes) / sizeof(Real);
  static_assert(chain_grain % block == 0);
  const Lanes factor = Lanes{} + terms[0];
  const Lanes addend = Lanes{} + terms[1];
  for (std::size_t first = 0; first < count; first += block) {
    const std::size_t bytes = minimum(block, count - first) * sizeof(Real);
    Lanes padded[vectors_at_once]{};
    __builtin_memcpy(padded, starts + first, bytes);
    Lanes chains[vectors_at_once];  // a copy whose address is never taken stays in registers
#pragma GCC unroll 12
    for (std::size_t index = 0; index < vectors_at_once; ++index) {
      chains[index] = padded[index];
    }
    for (std::int64_t step = 0; step < steps; ++step) {
#pragma GCC unroll 12
      for (Lanes& chain : chains) {
        chain = twinbench::multiply_add(chain, factor, addend);
      }
    }
#pragma GCC unroll 12
    for (std::size_t index = 0; index < vectors_at_once; ++index) {
      padded[index] = chains[index];
    }
    __builtin_memcpy(target + first, padded, bytes);
  }
}

}  // namespace

template <InstructionSet set>
void Kernels<set>::stream_fill(std::uint32_t* target, std::size_t count, std::uint32_t word) {
  std::size_t index = 0;
  for (; index + simd::width <= count; index += simd::width) {
    simd::store_streaming(target + index, simd::Words{} + word);
  }
  for (; index < count; ++index) {
    target[index] = word;
  }
  simd::finish_streaming();
}

template <InstructionSet set>
void Kernels<set>::stream_copy(std::uint32_t* target, const std::uint32_t* source,
                               std::size_t count) {
  std::size_t index = 0;
  for (; index + simd::width <= count; index += simd::width) {
    simd::store_streaming(target + index, simd::load<simd::Words>(source + index));
  }
  for (; index < count; ++index) {
    target[index] = source[index];
  }
  simd::finish_streaming();
}

template <InstructionSet set>
void Kernels<set>::multiply_add(float* target, const float* starts, std::size_t count,
                                const float* terms, std::int64_t steps) {
  run_chains<simd::Floats>(target, starts, count, terms, steps);
}

template <InstructionSet set>
void Kernels<set>::multiply_add(double* target, const double* starts, std::size_t count,
                                const double* terms, std::int64_t steps) {
  run_chains<simd::Doubles>(target, starts, count, terms, steps);
}

template struct Kernels<simd::instruction_set>;

}  // namespace twinbench::limits
