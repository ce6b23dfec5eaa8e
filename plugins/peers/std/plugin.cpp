#include <random>

#include "../engine_peer.hpp"

TWINBENCH_PLUGIN(plugin, "std", TWINBENCH_VERSION) {
  namespace sdk = twinbench::sdk;
  constexpr auto run =
      twinbench::peers::run_engine_peer<std::mt19937_64, std::poisson_distribution<std::int32_t>>;
  plugin.add_implementation({.problem = "poisson",
                             .name = "std",
                             .summary = "std::poisson_distribution over std::mt19937_64",
                             .settings = {sdk::threads()},
                             .same_bits_as = "std",
                             .steps = sdk::steps<run>()});
}
