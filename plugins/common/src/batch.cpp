#include <twinbench/plugin_common/batch.hpp>

#include <fmt/format.h>

#include <span>
#include <string>

namespace twinbench::plugins {

void check_batch(const sdk::Arguments& point, std::span<const sdk::Parameter> parameters) {
  detail::check_parameter_sets(point, parameters);
  if (point.has("vary") && (!point.has("values") || point.vector("values").empty())) {
    throw sdk::InvalidParameter("vary", "vary needs a list of values");
  }
  if (!point.has("values")) {
    return;
  }
  if (!point.has("vary")) {
    throw sdk::InvalidParameter("values", "values needs vary, which names their parameter");
  }
  for (const sdk::Parameter& varied : parameters) {
    if (varied.name != point.text("vary")) {
      continue;
    }
    for (const double value : point.vector("values")) {
      if (const std::string wanted = detail::demand_on(varied, value); !wanted.empty()) {
        throw sdk::InvalidParameter(
            "values", fmt::format("{} must be {}, not {:g}", varied.name, wanted, value));
      }
    }
  }
}

}  // namespace twinbench::plugins
