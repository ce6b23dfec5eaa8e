// `vary` and `values`: one call that sweeps a parameter. Where a metric of such a point is an array
// with an entry for each value, the harness shows it beside the values.
#pragma once

#include <twinbench/plugin_common/detail/parameter_sets.hpp>
#include <twinbench/sdk.hpp>

#include <span>
#include <string>
#include <utility>
#include <vector>

namespace twinbench::plugins {

/// Appends `vary` and `values`. `names` are the integer and real parameters that may be varied.
inline void add_batch_parameters(std::vector<sdk::Parameter>& parameters,
                                 std::vector<std::string> names) {
  parameters.push_back(sdk::choice("vary", sdk::no_default, std::move(names),
                                   "a parameter that takes each of `values` inside one call"));
  parameters.push_back(sdk::vector("values", sdk::no_default, "the values of `vary`"));
}

/// For a problem's `resolve`: refuses one of the two without the other, and a value that the varied
/// parameter could not take.
void check_batch(const sdk::Arguments& point, std::span<const sdk::Parameter> parameters);

/// The number of values or of `parameter_sets`, or 1 where nothing is varied.
inline std::size_t value_count(const sdk::Arguments& point) {
  if (const auto sets = detail::parameter_sets_of(point)) {
    return sets->lines.size();
  }
  return point.has("vary") ? point.vector("values").size() : 1;
}

/// An integer or real parameter.
inline double number_of(const sdk::Arguments& point, std::string_view name) {
  const TwinbenchValue* value = sdk::detail::find_named(point.abi().parameters, name);
  return value != nullptr && value->kind == TWINBENCH_INTEGER ? static_cast<double>(value->integer)
                                                              : point.real(name);
}

/// The same, as it is for the value numbered `index`.
inline double value_at(const sdk::Arguments& point, std::string_view name, std::size_t index) {
  const bool varied = point.has("vary") && point.text("vary") == name;
  return varied ? point.vector("values")[index] : number_of(point, name);
}

}  // namespace twinbench::plugins
