#include <twinbench/plugin_common/batch.hpp>

#include <fmt/format.h>

#include <cmath>
#include <span>
#include <string>

namespace twinbench::plugins {

void check_batch(const sdk::Arguments& point, std::span<const sdk::Parameter> parameters) {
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
      const bool bounded = (varied.flags & TWINBENCH_BOUNDED) != 0;
      std::string wanted;
      if (!std::isfinite(value)) {
        wanted = "finite";
      } else if (varied.kind == TWINBENCH_INTEGER && value != std::floor(value)) {
        wanted = "a whole number";
      } else if (bounded && (value < varied.minimum || value > varied.maximum)) {
        wanted = fmt::format("from {:g} to {:g}", varied.minimum, varied.maximum);
      } else {
        continue;
      }
      throw sdk::InvalidParameter(
          "values", fmt::format("{} must be {}, not {:g}", varied.name, wanted, value));
    }
  }
}

}  // namespace twinbench::plugins
