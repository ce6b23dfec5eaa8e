// The objective as a problem that a spec can run, check and time on both devices.
#include <twinbench/genetic/plugin.hpp>

#include "model.hpp"

namespace sdk = twinbench::sdk;

static DecayFit make(const sdk::Arguments& point) {
  return {.interval = static_cast<float>(point.real("interval"))};
}

TWINBENCH_PLUGIN(plugin, "decay", "1.0") {
  ga::add_problem<DecayFit>(
      plugin, {.name = "decay",
               .summary = "A damped oscillation, fitted to readings",
               .defaults = decay_settings(),
               .fixed_dimensions = true,
               .parameters = {sdk::real("interval", 0.25, "between readings").range(0, 10)},
               .make = make});
}
