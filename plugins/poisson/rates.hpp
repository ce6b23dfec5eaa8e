// The rates of a point: validating what a spec asks for, and making the input array.
#pragma once

#include <twinbench/sdk.hpp>

#include <span>

namespace twinbench::poisson_plugin {

/// The problem's `resolve`.
void resolve_rates(const sdk::Resolution& point);

void admit_rates(const sdk::Admission& point);

inline bool has_rate_array(const sdk::Arguments& point) {
  return point.has("rates") || point.has("rate_max");
}

/// Adds the input `rates`, for a point that has one. `Real` is float or double.
template <class Real>
std::span<const Real> add_rate_array(const sdk::Preparation& point);

}  // namespace twinbench::poisson_plugin
