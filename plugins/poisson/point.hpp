// Reading a point of the problem, for its implementations and its peers.
#pragma once

#include <twinbench/plugin_common/detail/erased_model.hpp>
#include <twinbench/poisson/bulk.hpp>
#include <twinbench/sdk.hpp>

#include <optional>

namespace twinbench::poisson_plugin {

using plugins::detail::with_precision;

template <class Real>
poisson::Rates<Real> rates_of(const sdk::Call& call) {
  if (call.has_input("rates")) {
    return call.input<Real>("rates");
  }
  return static_cast<Real>(call.real("rate"));
}

/// Nothing where the point is drawn from a table.
inline std::optional<poisson::Method> method_of(const sdk::Shapes& point) {
  const std::string_view method = point.text("method");
  if (method == "count" || method == "ahrens_dieter") {
    return method == "count" ? poisson::Method::count : poisson::Method::ahrens_dieter;
  }
  if (method == "inversion" || point.has_input("rates")) {
    return poisson::Method::inversion;
  }
  return std::nullopt;
}

}  // namespace twinbench::poisson_plugin
