#include <boost/random/mersenne_twister.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <boost/version.hpp>

#include "../engine_peer.hpp"

TWINBENCH_PLUGIN(plugin, "boost", "Boost " BOOST_LIB_VERSION) {
  namespace sdk = twinbench::sdk;
  constexpr auto run =
      twinbench::peers::run_engine_peer<boost::random::mt19937,
                                        boost::random::poisson_distribution<std::int32_t>>;
  plugin.add_implementation({.problem = "poisson",
                             .name = "boost",
                             .summary = "Boost.Random's poisson_distribution over mt19937",
                             .settings = {sdk::threads()},
                             .same_bits_as = "boost",
                             .steps = sdk::steps<run>()});
}
