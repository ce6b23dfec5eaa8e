// For tests that hold for every method in both precisions.
#pragma once

#include <twinbench/poisson/bulk.hpp>

#include <cmath>
#include <limits>
#include <vector>

#include "support/catch.hpp"

namespace twinbench::poisson {

/// Calls `test` with a method, as a constant, and a zero of a precision.
template <class Test>
void for_every_method(const Test& test) {
  for (const Method method : {Method::inversion, Method::ahrens_dieter, Method::count}) {
    INFO("method " << static_cast<int>(method));
    with_method(method, [&](auto chosen) {
      test(chosen, float{});
      test(chosen, double{});
    });
  }
}

/// Rates from every regime, with invalid ones among them.
template <class Real>
std::vector<Real> awkward_rates(Method method, std::size_t size) {
  using Limits = std::numeric_limits<Real>;
  const std::vector<Real> odd{0,
                              -1,
                              Limits::quiet_NaN(),
                              Limits::infinity(),
                              -Limits::infinity(),
                              Limits::denorm_min(),
                              10,
                              20,
                              2e9};
  const double decades = method == Method::count ? 4 : 11;
  std::vector<Real> rates(size);
  for (std::size_t index = 0; index < size; ++index) {
    const double share = random_word({77}, index) * 0x1p-32;
    rates[index] = index % 101 < odd.size() ? odd[index % 101]
                                            : static_cast<Real>(std::pow(10, decades * share - 2));
  }
  return rates;
}

}  // namespace twinbench::poisson
