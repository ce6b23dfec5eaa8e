// The methods, and the rates that each takes.
#pragma once

#include <cstdint>
#include <type_traits>

namespace twinbench::poisson {

/// The ways to draw when each sample may have its own rate. Inversion is the fastest.
enum class Method : std::uint8_t { inversion, ahrens_dieter, count };

/// Counts at this rate stay far below 2^31.
inline constexpr double max_rate = 1e9;

/// The largest rate that a method takes. Beyond 1e4, counting takes too long.
template <class Real, Method method>
inline constexpr Real largest_rate = method == Method::count ? 1e4 : max_rate;

/// The largest rate that one uniform serves. Beyond 1e6 a float cannot place the steps between
/// counts finely enough, and a draw is the sum of two.
template <class Real>
inline constexpr Real largest_direct_rate = std::is_same_v<Real, float> ? 1e6 : max_rate;

/// What a draw gives for a rate that is negative, NaN or too large, and for a source of bits so
/// far from random that the draw would not end.
inline constexpr std::int32_t invalid_count = -1;

}  // namespace twinbench::poisson
