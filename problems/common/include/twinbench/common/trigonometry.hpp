// Sine and cosine with the same bits on every device, for a float, a double or lanes of either.
//
// They are good to 4 units in the last place for any finite x, and give NaN for any other. Beyond
// `trigonometry_limit` they are several times slower.
#pragma once

#include <twinbench/common/detail/trigonometry_coefficients.hpp>
#include <twinbench/common/math.hpp>

#include <cstdint>
#include <limits>

namespace twinbench::math {

template <class Real>
inline constexpr ScalarOf<Real> trigonometry_limit = is_single<Real> ? 1e5F : 1e12F;

namespace detail {

/// sin(x) for |x| up to pi / 2.
template <class Real>
TWINBENCH_INLINE Real sine_near_zero(Real x) {
  const Real square = x * x;
  return multiply_add(x * square, twinbench::detail::sine_series(square), x);
}

/// sin(x), or with `quarter_turns` of 1, cos(x), for |x| up to `trigonometry_limit`.
template <int quarter_turns, class Real>
TWINBENCH_INLINE Real unchecked_sine(Real x) {
  using Scalar = ScalarOf<Real>;
  using Bits = BitsOf<Real>;
  // Pi in three parts, each the rounding of what those before it leave.
  constexpr auto pi_high =
      static_cast<Scalar>(is_single<Real> ? 0x1.921fb6p+1 : 0x1.921fb54442d18p+1);
  constexpr auto pi_middle =
      static_cast<Scalar>(is_single<Real> ? -0x1.777a5cp-24 : 0x1.1a62633145c07p-53);
  constexpr auto pi_low =
      static_cast<Scalar>(is_single<Real> ? -0x1.ee59dap-49 : -0x1.f1976b7ed8fbcp-109);
  constexpr auto over_pi = static_cast<Scalar>(0.31830988618379067);
  constexpr auto offset = static_cast<Scalar>(0.5 * quarter_turns);
  constexpr auto shifter = rounding_shifter<Real>;
  const Real shifted = multiply_add(x, splat<Real>(over_pi), splat<Real>(offset)) + shifter;
  const Real half_turns = (shifted - shifter) - offset;
  Real rest = multiply_add(half_turns, splat<Real>(-pi_high), x);
  rest = multiply_add(half_turns, splat<Real>(-pi_middle), rest);
  rest = multiply_add(half_turns, splat<Real>(-pi_low), rest);
  const Bits sign = cast_bits<Bits>(shifted) << (8 * sizeof(Scalar) - 1);
  return cast_bits<Real>(cast_bits<Bits>(sine_near_zero(rest)) ^ sign);
}

/// The same for one larger finite x, by the reduction of Payne and Hanek (1983): x is a whole
/// number times a power of two, so only a window of the bits of 1 / pi bears on x / pi modulo 2.
template <int quarter_turns, class Scalar>
TWINBENCH_OUT_OF_LINE Scalar sine_of_large(Scalar x) {
  using Wide = unsigned __int128;
  // The whole part of 1 / pi, and then its fraction.
  constexpr std::uint64_t over_pi[] = {
      0x0000000000000000, 0x517CC1B727220A94, 0xFE13ABE8FA9A6EE0, 0x6DB14ACC9E21C820,
      0xFF28B1D5EF5DE2B0, 0xDB92371D2126E970, 0x0324977504E8C90E, 0x7F0EF58E5894D39F,
      0x74411AFA975DA242, 0x74CE38135A2FBF20, 0x9CC8EB1CC1A99CFA, 0x4E422FC5DEFC941D,
      0x8FFC4BFFEF02CC07, 0xF79788C5AD05368F, 0xB69B3F6793E584DB, 0xA7A31FB34F2FF516,
      0xBA93DD63F5F2F8BD, 0x9E839CFBC5294975, 0x35FDAFD88FC6AE84, 0x2B0198237E3DB5D5};
  constexpr int mantissa = mantissa_bits<Scalar>;
  constexpr int bias = std::numeric_limits<Scalar>::max_exponent - 1;
  const auto bits = static_cast<std::uint64_t>(cast_bits<BitsOf<Scalar>>(magnitude(x)));
  const std::uint64_t leading_one = std::uint64_t{1} << mantissa;
  const std::uint64_t whole = bits % leading_one + leading_one;
  const int first_bit = static_cast<int>(bits >> mantissa) - bias - mantissa + 63;
  const auto product = [&](int word) {
    const Wide pair =
        Wide{over_pi[first_bit / 64 + word]} << 64 | over_pi[first_bit / 64 + word + 1];
    return whole * Wide{static_cast<std::uint64_t>(pair >> (64 - first_bit % 64))};
  };
  // In this fixed point a half turn is 2^127, so whole turns drop out.
  constexpr Wide quarter = Wide{1} << 126;
  const Wide angle = (product(0) << 64) + product(1) + (product(2) >> 64) + quarter_turns * quarter;
  const bool odd_half_turns = (angle + quarter) >> 127 != 0;
  const Wide rest = angle << 1;  // from the nearest half turn, with its sign
  const bool falls_short = rest >> 127 != 0;
  const Wide size = falls_short ? -rest : rest;
  constexpr auto unit = static_cast<Scalar>(0x1p-64F);
  const Scalar half_turns =
      multiply_add(static_cast<Scalar>(static_cast<std::uint64_t>(size)), unit,
                   static_cast<Scalar>(static_cast<std::uint64_t>(size >> 64))) *
      unit;
  const Scalar sine = sine_near_zero(half_turns * static_cast<Scalar>(3.14159265358979324));
  const bool mirrored = quarter_turns == 0 && x < 0;
  return (odd_half_turns != falls_short) != mirrored ? -sine : sine;
}

template <int quarter_turns, class Real>
TWINBENCH_INLINE Real sine(Real x) {
  constexpr ScalarOf<Real> negligible = is_single<Real> ? 0x1p-13F : 0x1p-27F;  // when squared
  const Real size = magnitude(x);
  Real result = unchecked_sine<quarter_turns>(x);
  result = select(size < negligible, quarter_turns == 0 ? x : splat<Real>(1), result);
  if (any(!(size <= trigonometry_limit<Real>))) {
    if constexpr (std::is_arithmetic_v<Real>) {
      result = size < infinity<Real> ? sine_of_large<quarter_turns>(x) : not_a_number<Real>;
    } else {
      for (unsigned lane = 0; lane < sizeof x / sizeof x[0]; ++lane) {
        result[lane] = sine<quarter_turns, ScalarOf<Real>>(x[lane]);
      }
    }
  }
  return result;
}

}  // namespace detail

template <class Real>
TWINBENCH_INLINE Real sin(Real x) {
  return detail::sine<0>(x);
}

template <class Real>
TWINBENCH_INLINE Real cos(Real x) {
  return detail::sine<1>(x);
}

}  // namespace twinbench::math
