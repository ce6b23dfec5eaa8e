// A level that is pushed by a covariate and wanders. One sensor sees it, and another how far it has
// moved since the last observation. All is linear and normal, so a Kalman filter is exact.
#include <twinbench/particle_filter/model.hpp>
#include <twinbench/particle_filter/plugin.hpp>

namespace pf = twinbench::particle_filter;

struct TwoSensors {
  using Real = float;
  static constexpr std::array variables{"level", "change"};
  static constexpr std::array counters{"change"};
  static constexpr std::array observations{"gauge", "meter"};
  static constexpr std::array covariates{"push"};

  Real decay;

  template <class Lanes>
  TWINBENCH_INLINE void initialise(pf::State<Lanes, 2>& state, pf::Random<Lanes>& random) const {
    state = {random.normal(), Lanes{}};
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(pf::State<Lanes, 2>& state, const pf::Instant& now,
                             pf::Random<Lanes>& random) const {
    const auto length = static_cast<Real>(now.length);
    const Lanes change = (static_cast<Real>(now.covariates[0]) - decay * state[0]) * length +
                         twinbench::square_root(length) * random.normal();
    state = {state[0] + change, state[1] + change};
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const pf::State<Lanes, 2>& state,
                                    const pf::Observed<Real, 2>& seen,
                                    pf::Random<Lanes>& /*random*/) const {
    return (pf::is_observed(seen[0]) ? pf::log_normal_density(seen[0], state[0], 1) : Lanes{}) +
           (pf::is_observed(seen[1]) ? pf::log_normal_density(seen[1], state[1], 2) : Lanes{});
  }
};

TWINBENCH_PLUGIN(plugin, "two_sensors", "1") {
  pf::add_problem<TwoSensors>(
      plugin, {.name = "two_sensors",
               .parameters = {twinbench::sdk::real("decay", 0.3, "of the level").range(0, 1)},
               .make =
                   [](const pf::Values& values) {
                     return TwoSensors{static_cast<float>(values.real("decay"))};
                   },
               .timing = {.dt = 0.4}});
}
