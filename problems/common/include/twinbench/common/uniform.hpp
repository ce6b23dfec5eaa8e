// Uniform, exponential and normal variates, from any source of random bits.
//
// A source is a standard random engine, a cuRAND or rocRAND state or a pointer to one, or any
// function object that returns 32 or 64 random bits as an unsigned integer, such as a
// `PhiloxEngine`.
#pragma once

#include <twinbench/common/detail/signed_uniform.hpp>
#include <twinbench/common/math.hpp>
#include <twinbench/common/portable.hpp>

#include <cstdint>
#include <limits>
#include <random>
#include <type_traits>

namespace twinbench {
namespace detail {

/// An engine such as `std::minstd_rand`, whose results are not 32 or 64 whole bits.
template <class Source>
concept UnevenEngine =
    Source::min() != 0 || (Source::max() != 0xFFFFFFFF && Source::max() != ~std::uint64_t{0});

template <class Source>
concept NarrowEngine = Source::max() == 0xFFFFFFFF;

}  // namespace detail

/// 32 random bits.
#ifdef __NVCC__
#pragma nv_exec_check_disable  // a source may exist only on the host, or only on the device
#endif
template <class Source>
TWINBENCH_INLINE std::uint32_t next_word(Source& source) {
  if constexpr (std::is_pointer_v<Source> && !std::is_invocable_v<Source>) {
    return next_word(*source);
  } else if constexpr (!std::is_invocable_v<Source&>) {
#ifdef __HIP__
    return rocrand(&source);
#else
    return curand(&source);
#endif
  } else if constexpr (detail::UnevenEngine<Source>) {
    return std::uniform_int_distribution<std::uint32_t>()(source);
  } else {
    const auto bits = source();
    static_assert(std::is_unsigned_v<decltype(bits)> && sizeof bits >= 4,
                  "a source must return 32 or 64 random bits as an unsigned integer");
    constexpr int spare = detail::NarrowEngine<Source> ? 0 : 8 * sizeof bits - 32;
    return static_cast<std::uint32_t>(bits >> spare);
  }
}

/// A `signed_uniform` from one word in float, and from two in double.
template <class Real, class Source>
TWINBENCH_INLINE Real draw_signed_uniform(Source& source) {
  const auto word = static_cast<std::int32_t>(next_word(source));
  if constexpr (is_single<Real>) {
    return signed_uniform<Real>(word);
  } else {
    return signed_uniform<Real>(word, static_cast<std::int32_t>(next_word(source)));
  }
}

/// A `signed_uniform` as the u that it stands for, strictly between 0 and 1.
template <class Real>
TWINBENCH_INLINE Real unit_uniform(Real uniform) {
  constexpr auto below_one = 1 - std::numeric_limits<ScalarOf<Real>>::epsilon() / 2;
  return select(uniform < 0, minimum(1 + uniform, splat<Real>(below_one)), uniform);
}

namespace detail {

/// `exponential_of`, for an argument that is known to be a `signed_uniform`.
template <class Real>
TWINBENCH_INLINE Real unchecked_exponential_of(Real uniform) {
  constexpr ScalarOf<Real> near_one = -0x1p-10F;
  Real result = -math::detail::unchecked_log(select(uniform < 0, 1 + uniform, uniform));
  if (const auto small = uniform < 0 && uniform > near_one; any(small)) {
    result = select(small, -(uniform + math::detail::unchecked_log1p_minus_x(uniform)), result);
  }
  return result;
}

}  // namespace detail

/// -ln(u) for a `signed_uniform`, which keeps its precision near 0.
template <class Real>
TWINBENCH_INLINE Real exponential_of(Real uniform) {
  const Real plain = select(uniform < 0, 1 + uniform, uniform);
  const auto usual = plain >= math::detail::least_normal<Real> && plain <= 1;
  const Real result = detail::unchecked_exponential_of(uniform);
  return any(!usual) ? select(usual, result, -math::log(plain)) : result;
}

/// An exponential with mean 1. It is never 0, and keeps its precision near there.
template <class Real, class Source>
TWINBENCH_INLINE Real draw_exponential(Source& source) {
  return detail::unchecked_exponential_of(draw_signed_uniform<Real>(source));
}

/// A standard normal, by inversion: no loop, and one word in float or two in double. It reaches
/// 6.3 standard deviations in float, and 8.3 in double.
template <class Real, class Source>
TWINBENCH_INLINE Real draw_normal(Source& source) {
  return math::detail::unchecked_normal_quantile(draw_signed_uniform<Real>(source));
}

}  // namespace twinbench
