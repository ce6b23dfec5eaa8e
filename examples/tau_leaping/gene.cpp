// Gene expression by tau-leaping (Gillespie, 2001). In each leap, every reaction fires a Poisson
// number of times, at a rate that depends on the cell's state. With `simulate`, each particle is a
// cell.
#include <twinbench/particle_filter/model.hpp>
#include <twinbench/particle_filter/plugin.hpp>

namespace pf = twinbench::particle_filter;
namespace sdk = twinbench::sdk;

struct Gene {
  using Real = float;
  static constexpr std::array variables{"messengers", "proteins"};
  static constexpr std::array observations{"fluorescence"};

  Real transcription;
  Real translation = 0.5F;  // this and the next are for each messenger
  Real messenger_decay = 0.02F;
  Real protein_decay = 0.01F;
  Real noise = 50;

  template <class Lanes>
  TWINBENCH_INLINE void initialise(pf::State<Lanes, 2>& state,
                                   pf::Random<Lanes>& /*random*/) const {
    state = {twinbench::splat<Lanes>(100), twinbench::splat<Lanes>(1000)};
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(pf::State<Lanes, 2>& state, const pf::Instant& now,
                             pf::Random<Lanes>& random) const {
    const auto leap = static_cast<Real>(now.length);
    const auto [messengers, proteins] = state;
    // One draw to a statement, since compilers may order those of one expression differently.
    state[0] += random.poisson(transcription * leap);
    state[0] -= random.poisson(messenger_decay * leap * messengers);
    state[1] += random.poisson(translation * leap * messengers);
    state[1] -= random.poisson(protein_decay * leap * proteins);
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const pf::State<Lanes, 2>& state, Real seen,
                                    pf::Random<Lanes>& /*random*/) const {
    return pf::log_normal_density(seen, state[1], noise);
  }

  TWINBENCH_INLINE Real observe(const pf::State<Real, 2>& state, pf::Random<Real>& random) const {
    return state[1] + noise * random.normal();
  }
};

TWINBENCH_PLUGIN(plugin, "gene", "1.0") {
  pf::add_problem<Gene>(
      plugin, {.name = "gene",
               .summary = "Gene expression by tau-leaping",
               .parameters = {sdk::real("transcription", 4, "messengers made in a unit of time")
                                  .range(0, 1e3)},
               .make =
                   [](const pf::Values& values) {
                     return Gene{static_cast<float>(values.real("transcription"))};
                   },
               .timing = {.dt = 1, .interval = 10}});
}
