// Arguments for the functions of special_values.hpp, and the comparison of two forms of them.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "special_values.hpp"
#include "support/catch.hpp"

namespace twinbench::tests {

/// Both signs of each, with its neighbours. Their number is a multiple of any vector's lanes.
template <class Real>
std::vector<Real> special_arguments() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> sizes{
      0,
      1,
      Real{0.5},
      Limits::infinity(),
      Limits::quiet_NaN(),
      Limits::max(),
      Limits::min(),
      Limits::denorm_min(),
      std::log(Limits::max()),
      -std::log(Limits::min()),
      -std::log(Limits::denorm_min()),
      math::trigonometry_limit<Real>,
      static_cast<Real>(is_single<Real>
                            ? 0x1.f37c8ap95
                            : 0x1.6ac5b262ca1ffp849)};  // nearest to a multiple of pi / 2
  for (int power = Limits::min_exponent - Limits::digits; power < Limits::max_exponent; ++power) {
    sizes.push_back(std::ldexp(std::numbers::sqrt3_v<Real>, power));
  }
  for (int step = 0; step < 200; ++step) {  // through the overflow and underflow of exp
    sizes.push_back(static_cast<Real>(is_single<Real> ? 84 + 0.11 * step : 705 + 0.21 * step));
  }
  std::vector<Real> arguments;
  for (const Real size : sizes) {
    for (const Real near :
         {size, std::nextafter(size, Real{0}), std::nextafter(size, Limits::infinity())}) {
      arguments.insert(arguments.end(), {near, -near});
    }
  }
  arguments.resize(arguments.size() / 16 * 16 + 16);
  return arguments;
}

/// `form(function, arguments)` must give the bits of the scalar form, or a NaN for a NaN.
template <class Real, class Form>
void check_against_scalar(const Form& form) {
  const std::vector<Real> arguments = special_arguments<Real>();
  for (int number = 0; number <= static_cast<int>(MathFunction::power_of_two); ++number) {
    const auto function = static_cast<MathFunction>(number);
    const std::vector<Real> results = form(function, arguments);
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const Real scalar = apply(function, arguments[index]);
      INFO("function " << number << " of " << arguments[index] << " is " << results[index]
                       << ", not " << scalar);
      REQUIRE((cast_bits<BitsOf<Real>>(scalar) == cast_bits<BitsOf<Real>>(results[index]) ||
               (std::isnan(scalar) && std::isnan(results[index]))));
    }
  }
}

}  // namespace twinbench::tests
