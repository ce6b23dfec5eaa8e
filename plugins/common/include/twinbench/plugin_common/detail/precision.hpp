// The parameter `precision`, which several problems have.
#pragma once

#include <twinbench/sdk.hpp>

namespace twinbench::plugins::detail {

/// Calls `function` with a zero of the point's `precision`.
template <class Function>
decltype(auto) with_precision(const sdk::Arguments& point, const Function& function) {
  return point.text("precision") == "float" ? function(float{}) : function(double{});
}

}  // namespace twinbench::plugins::detail
