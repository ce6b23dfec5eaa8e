#include <twinbench/common/simd.hpp>
#include <twinbench/common/simd_packing.hpp>  // so that it is linted for every instruction set

#include "kernels.hpp"

namespace twinbench::tests {

template <>
void simd_words<simd::instruction_set>(RandomStream stream, std::uint64_t first,
                                       std::uint32_t* words, std::size_t count) {
  for (std::size_t done = 0; done < count; done += simd::batch) {
    simd::store(words + done, simd::random_words(stream, first + done));
  }
}

template <>
void simd_math<simd::instruction_set>(MathFunction function, float* values, std::size_t count) {
  for (float* at = values; at < values + count; at += simd::width) {
    simd::store(at, apply(function, simd::load<simd::Floats>(at)));
  }
}

template <>
void simd_math<simd::instruction_set>(MathFunction function, double* values, std::size_t count) {
  for (double* at = values; at < values + count; at += simd::width / 2) {
    simd::store(at, apply(function, simd::load<simd::Doubles>(at)));
  }
}

}  // namespace twinbench::tests
