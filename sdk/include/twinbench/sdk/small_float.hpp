// Floats of 16 and 8 bits, for filling and reading arrays on the host. They have no arithmetic of
// their own. In CUDA code, the same arrays can be taken as `__half`, `__nv_bfloat16`,
// `__nv_fp8_e4m3` and `__nv_fp8_e5m2`.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace twinbench::sdk {

/// IEEE 754's layout. A format without infinities uses its last exponent for numbers too, and has
/// only the pattern of all ones for NaN.
template <class Bits, int mantissa_bits, bool has_infinity = true>
struct SmallFloat {
  /// The distance from 1 to the next number.
  static constexpr double epsilon = 1.0 / (1 << mantissa_bits);

  Bits bits;

  SmallFloat() = default;

  /// Rounds to the nearest, and a tie to even. What is too large becomes infinite, or else NaN.
  SmallFloat(double value) : bits(encode(value)) {}

  operator float() const {
    const unsigned size = bits & all_ones;
    float result = std::numeric_limits<float>::quiet_NaN();
    if (size < overflow) {
      const unsigned exponent = std::max(size >> mantissa_bits, 1U);
      const float scale =
          std::bit_cast<float>((exponent + float_bias - bias) << float_mantissa_bits);
      result =
          static_cast<float>(size - ((exponent - 1) << mantissa_bits)) * float{epsilon} * scale;
    } else if (has_infinity && size == overflow) {
      result = std::numeric_limits<float>::infinity();
    }
    return size == bits ? result : -result;
  }

 private:
  static constexpr unsigned float_bias = 127;
  static constexpr int float_mantissa_bits = 23;
  static constexpr unsigned all_ones = std::numeric_limits<Bits>::max() >> 1;
  static constexpr int bias = all_ones >> (mantissa_bits + 1);
  static constexpr unsigned overflow =
      has_infinity ? all_ones >> mantissa_bits << mantissa_bits : all_ones;

  static Bits encode(double value) {
    const unsigned sign = std::signbit(value) ? all_ones + 1 : 0;
    if (!std::isfinite(value)) {
      return static_cast<Bits>(sign | (std::isnan(value) ? all_ones : overflow));
    }
    // Patterns count up through each power of two, so rounding may carry into the exponent.
    const int exponent = std::max(std::ilogb(value), 1 - bias);
    const double size = std::nearbyint(std::ldexp(std::abs(value), mantissa_bits - exponent)) +
                        ((exponent + bias - 1) << mantissa_bits);
    return static_cast<Bits>(sign | static_cast<unsigned>(std::min<double>(size, overflow)));
  }
};

using Float16 = SmallFloat<std::uint16_t, 10>;
using BFloat16 = SmallFloat<std::uint16_t, 7>;
using Float8E4M3 = SmallFloat<std::uint8_t, 3, false>;
using Float8E5M2 = SmallFloat<std::uint8_t, 2>;

}  // namespace twinbench::sdk
