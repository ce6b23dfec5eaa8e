// Exactly rounded operations on a float, a double, or a compiler vector of either. Each gives the
// same bits on every device.
#pragma once

#include <twinbench/common/lanes.hpp>
#include <twinbench/common/portable.hpp>

#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace twinbench {
namespace detail {

template <class Real>
struct LaneTypes {
  using Scalar = std::remove_cvref_t<decltype(std::declval<Real>()[0])>;
  using Bits = decltype(Real{} < Real{});
};
template <>
struct LaneTypes<float> {
  using Scalar = float;
  using Bits = std::int32_t;
};
template <>
struct LaneTypes<double> {
  using Scalar = double;
  using Bits = std::int64_t;
};

}  // namespace detail

/// The type of one lane.
template <class Real>
using ScalarOf = typename detail::LaneTypes<Real>::Scalar;

/// Signed integers as wide as the lanes.
template <class Real>
using BitsOf = typename detail::LaneTypes<Real>::Bits;

template <class Real>
inline constexpr bool is_single = std::is_same_v<ScalarOf<Real>, float>;

/// `value` in every lane; lanes are passed through.
template <class Real, class Value>
TWINBENCH_INLINE Real splat(Value value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return static_cast<ScalarOf<Real>>(value) - Real{};
  } else {
    return value;
  }
}

template <class Target, class Source>
TWINBENCH_INLINE Target cast_bits(Source source) {
  static_assert(sizeof(Target) == sizeof(Source));
  Target target;
  __builtin_memcpy(&target, &source, sizeof target);
  return target;
}

/// `static_cast`, lane by lane.
template <class Target, class Source>
TWINBENCH_INLINE Target convert(Source source) {
#ifndef __CUDACC__
  if constexpr (!std::is_arithmetic_v<Source>) {
    return __builtin_convertvector(source, Target);
  } else
#endif
  {
    return static_cast<Target>(source);
  }
}

/// |x|.
template <class Real>
TWINBENCH_INLINE Real magnitude(Real x) {
  if constexpr (std::is_same_v<Real, float>) {
    return ::fabsf(x);
  } else if constexpr (std::is_arithmetic_v<Real>) {
    return static_cast<Real>(::fabs(x));
  } else {
    return cast_bits<Real>(cast_bits<BitsOf<Real>>(x) & ~cast_bits<BitsOf<Real>>(-Real{}));
  }
}

// NOLINTBEGIN(portability-simd-intrinsics): vector types have no spelling for these

/// Whether `condition`, the result of a comparison, holds in any lane.
template <class Condition>
TWINBENCH_INLINE bool any(Condition condition) {
  if constexpr (std::is_arithmetic_v<Condition>) {
    return condition;
#if defined(TWINBENCH_DETAIL_X86_LANES) && defined(__AVX512DQ__)
  } else if constexpr (sizeof condition == 64) {
    return _mm512_movepi32_mask(reinterpret_cast<__m512i>(condition)) != 0;
#endif
#if defined(TWINBENCH_DETAIL_X86_LANES) && defined(__AVX2__)
  } else if constexpr (sizeof condition == 32) {
    return _mm256_movemask_ps(reinterpret_cast<__m256>(condition)) != 0;
#endif
#ifdef TWINBENCH_DETAIL_NEON_LANES
  } else if constexpr (sizeof condition == 16) {
    return vmaxvq_u32(reinterpret_cast<uint32x4_t>(condition)) != 0;
#endif
  } else {
    bool found = false;
    for (unsigned lane = 0; lane < sizeof condition / sizeof condition[0]; ++lane) {
      found = found || condition[lane] != 0;
    }
    return found;
  }
}

// Each returns the result of an instruction if `Real` is a vector that has one. The masked forms of
// AVX-512 spare GCC 12 a false warning.
#if defined(TWINBENCH_DETAIL_X86_LANES) && defined(__AVX512F__)
#define TWINBENCH_DETAIL_AVX512(name, ...)                \
  if constexpr (sizeof(Real) == 64 && is_single<Real>) {  \
    return _mm512_maskz_##name##_ps(0xFFFF, __VA_ARGS__); \
  } else if constexpr (sizeof(Real) == 64) {              \
    return _mm512_maskz_##name##_pd(0xFF, __VA_ARGS__);   \
  }
#else
#define TWINBENCH_DETAIL_AVX512(name, ...)
#endif
#if defined(TWINBENCH_DETAIL_X86_LANES) && defined(__AVX2__) && defined(__FMA__)
#define TWINBENCH_DETAIL_AVX2(name, ...)                 \
  if constexpr (sizeof(Real) == 32 && is_single<Real>) { \
    return _mm256_##name##_ps(__VA_ARGS__);              \
  } else if constexpr (sizeof(Real) == 32) {             \
    return _mm256_##name##_pd(__VA_ARGS__);              \
  }
#else
#define TWINBENCH_DETAIL_AVX2(name, ...)
#endif
#ifdef TWINBENCH_DETAIL_NEON_LANES
#define TWINBENCH_DETAIL_NEON(name, ...)                 \
  if constexpr (sizeof(Real) == 16 && is_single<Real>) { \
    return v##name##q_f32(__VA_ARGS__);                  \
  } else if constexpr (sizeof(Real) == 16) {             \
    return v##name##q_f64(__VA_ARGS__);                  \
  }
#else
#define TWINBENCH_DETAIL_NEON(name, ...)
#endif

/// left * right + addend, rounded once. Without the instruction, it is a slow library call.
template <class Real>
TWINBENCH_INLINE Real multiply_add(Real left, Real right, Real addend) {
  TWINBENCH_DETAIL_AVX512(fmadd, left, right, addend)
  TWINBENCH_DETAIL_AVX2(fmadd, left, right, addend)
  TWINBENCH_DETAIL_NEON(fma, addend, left, right)
  if constexpr (std::is_same_v<Real, float>) {
    return ::fmaf(left, right, addend);
  } else if constexpr (std::is_same_v<Real, double>) {
    return ::fma(left, right, addend);
  } else {
    for (unsigned lane = 0; lane < sizeof left / sizeof left[0]; ++lane) {
      left[lane] = multiply_add<ScalarOf<Real>>(left[lane], right[lane], addend[lane]);
    }
    return left;
  }
}

template <class Real>
TWINBENCH_INLINE Real square_root(Real x) {
  TWINBENCH_DETAIL_AVX512(sqrt, x)
  TWINBENCH_DETAIL_AVX2(sqrt, x)
  TWINBENCH_DETAIL_NEON(sqrt, x)
  if constexpr (std::is_same_v<Real, float>) {
    return ::sqrtf(x);
  } else if constexpr (std::is_same_v<Real, double>) {
    return ::sqrt(x);
  } else {
    for (unsigned lane = 0; lane < sizeof x / sizeof x[0]; ++lane) {
      x[lane] = square_root<ScalarOf<Real>>(x[lane]);
    }
    return x;
  }
}

template <class Real>
TWINBENCH_INLINE Real round_down(Real x) {
  TWINBENCH_DETAIL_AVX512(roundscale, x, _MM_FROUND_FLOOR)
  TWINBENCH_DETAIL_AVX2(round, x, _MM_FROUND_FLOOR)
  TWINBENCH_DETAIL_NEON(rndm, x)
  if constexpr (std::is_same_v<Real, float>) {
    return ::floorf(x);
  } else if constexpr (std::is_same_v<Real, double>) {
    return ::floor(x);
  } else {
    for (unsigned lane = 0; lane < sizeof x / sizeof x[0]; ++lane) {
      x[lane] = round_down<ScalarOf<Real>>(x[lane]);
    }
    return x;
  }
}

#undef TWINBENCH_DETAIL_AVX512
#undef TWINBENCH_DETAIL_AVX2
#undef TWINBENCH_DETAIL_NEON
// NOLINTEND(portability-simd-intrinsics)

namespace detail {

/// The polynomial in `square` whose coefficients are every second one of those given.
template <class Real, class First>
TWINBENCH_INLINE Real alternate_terms(Real /*square*/, First first) {
  return splat<Real>(first);
}

template <class Real, class First, class Skipped, class... Rest>
TWINBENCH_INLINE Real alternate_terms(Real square, First first, Skipped /*skipped*/, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat<Real>(first);
  } else {
    return multiply_add(alternate_terms(square, rest...), square, splat<Real>(first));
  }
}

template <class Real, class First, class... Rest>
TWINBENCH_INLINE Real even_and_odd_terms(Real x, First first, Rest... rest) {
  return multiply_add(alternate_terms(x * x, rest...), x, alternate_terms(x * x, first, rest...));
}

}  // namespace detail

/// first + second * x + third * x^2 + ... Each coefficient is a number or lanes. A long polynomial
/// is evaluated as two chains of half the length, which a CPU can overlap.
template <class Real, class First, class... Rest>
TWINBENCH_INLINE Real polynomial(Real x, First first, Rest... rest) {
  constexpr std::size_t worth_splitting = 6;
  if constexpr (sizeof...(rest) == 0) {
    return splat<Real>(first);
  } else if constexpr (sizeof...(rest) < worth_splitting) {
    return multiply_add(polynomial(x, rest...), x, splat<Real>(first));
  } else {
    return multiply_add(detail::even_and_odd_terms(x, rest...), x, splat<Real>(first));
  }
}

}  // namespace twinbench
