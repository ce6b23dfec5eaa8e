#include "../../poisson/point.hpp"
#include "kernel.hpp"

namespace {

namespace sdk = twinbench::sdk;

void run(const sdk::Call& call) {
  const auto counts = call.output<std::int32_t>("counts");
  twinbench::poisson_plugin::with_precision(call, [&]<class Real>(Real /*zero*/) {
    twinbench::peers::launch_curand_poisson(twinbench::poisson_plugin::rates_of<Real>(call),
                                            call.seed(), counts, call.stream());
  });
}

}  // namespace

TWINBENCH_PLUGIN(plugin, "curand_device", TWINBENCH_VERSION) {
  plugin.add_implementation({.problem = "poisson",
                             .name = "curand_device",
                             .device = "cuda",
                             .summary = "curand_poisson over Philox, inside a kernel",
                             .steps = sdk::steps<run>()});
}
