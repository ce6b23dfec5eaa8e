// A population that grows by Ricker's law with a noisy environment, and is counted with error.
// It is written once, for SIMD lanes and for the GPU.
#include <twinbench/particle_filter/model.hpp>
#include <twinbench/particle_filter/plugin.hpp>

namespace pf = twinbench::particle_filter;
namespace sdk = twinbench::sdk;

struct Ricker {
  using Real = float;
  static constexpr std::array variables{"log_size"};
  static constexpr std::array observations{"count"};  // the column of the data

  Real growth;  // the logarithm of the growth factor when the population is small
  Real noise;   // the environment's standard deviation
  Real effort;  // the expected count for each unit of population

  template <class Lanes>
  TWINBENCH_INLINE void initialise(pf::State<Lanes, 1>& state, pf::Random<Lanes>& random) const {
    state[0] = noise * random.normal();
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(pf::State<Lanes, 1>& state, int /*step*/,
                             pf::Random<Lanes>& random) const {
    state[0] += growth - twinbench::math::exp(state[0]) + noise * random.normal();
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const pf::State<Lanes, 1>& state, Real count,
                                    pf::Random<Lanes>& /*random*/) const {
    return pf::log_poisson_mass(count, effort * twinbench::math::exp(state[0]));
  }

  // This one is optional. With it, a spec that gives no data gets simulated counts.
  TWINBENCH_INLINE Real observe(const pf::State<Real, 1>& state, pf::Random<Real>& random) const {
    return random.poisson(effort * twinbench::math::exp(state[0]));
  }
};

static Ricker make(const pf::Values& values) {
  const auto get = [&](const char* name) { return static_cast<float>(values.real(name)); };
  return {get("growth"), get("noise"), get("effort")};
}

// The model as a problem that a spec can run, check and time on both devices.
TWINBENCH_PLUGIN(plugin, "ricker", "1.0") {
  pf::add_problem<Ricker>(
      plugin, {.name = "ricker",
               .summary = "A noisy population, filtered from counts",
               .parameters = {sdk::real("growth", 2, "the log growth factor"),
                              sdk::real("noise", 0.3, "of the environment").range(0, 10),
                              sdk::real("effort", 10, "the count for each unit").range(0, 1e6)},
               .make = make});
}
