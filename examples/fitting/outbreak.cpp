// An outbreak that is seen through two daily series: reported cases, and admissions to hospital.
#include <twinbench/particle_filter/model.hpp>
#include <twinbench/particle_filter/plugin.hpp>

namespace pf = twinbench::particle_filter;
namespace sdk = twinbench::sdk;

struct Outbreak {
  using Real = float;
  static constexpr std::array variables{"susceptible", "infected", "infections", "admissions"};
  static constexpr std::array counters{"infections", "admissions"};
  static constexpr std::array observations{"cases", "admissions"};

  Real beta;
  Real gamma;
  Real population = 20000;
  Real admission = 0.02F;  // the rate, for someone who is infected
  Real reported = 0.5F;    // the share of infections
  Real dispersion = 20;

  template <class Lanes>
  TWINBENCH_INLINE void initialise(pf::State<Lanes, 4>& state, pf::Random<Lanes>& random) const {
    const Lanes infected = 10 + random.poisson(20);
    state = {population - infected, infected, Lanes{}, Lanes{}};
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(pf::State<Lanes, 4>& state, const pf::Instant& now,
                             pf::Random<Lanes>& random) const {
    auto& [susceptible, infected, infections, admissions] = state;
    const auto days = static_cast<Real>(now.length);
    const auto [caught] = random.euler_multinomial(susceptible, days, beta / population * infected);
    const auto [cured, admitted] = random.euler_multinomial(infected, days, gamma, admission);
    susceptible -= caught;
    infected += caught - cured - admitted;
    infections += caught;
    admissions += admitted;
  }

  // The half keeps a count possible where a particle expects none.
  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const pf::State<Lanes, 4>& state,
                                    const pf::Observed<Real, 2>& seen,
                                    pf::Random<Lanes>& /*random*/) const {
    Lanes sum{};
    if (pf::is_observed(seen[0])) {
      sum += pf::log_negative_binomial_mass(seen[0], dispersion, reported * state[2] + 0.5F);
    }
    if (pf::is_observed(seen[1])) {
      sum += pf::log_poisson_mass(seen[1], state[3] + 0.5F);
    }
    return sum;
  }

  TWINBENCH_INLINE pf::Observed<Real, 2> observe(const pf::State<Real, 4>& state,
                                                 pf::Random<Real>& random) const {
    const Real cases = random.negative_binomial(dispersion, reported * state[2] + 0.5F);
    return {cases, random.poisson(state[3] + 0.5F)};
  }
};

TWINBENCH_PLUGIN(plugin, "outbreak", "1.0") {
  const auto make = [](const pf::Values& values) {
    return Outbreak{static_cast<float>(values.real("beta")),
                    static_cast<float>(values.real("gamma"))};
  };
  pf::add_problem<Outbreak>(
      plugin, {.name = "outbreak",
               .summary = "An outbreak, filtered from cases and admissions",
               .parameters = {sdk::real("beta", 0.45, "infectious contacts in a day").range(0, 100),
                              sdk::real("gamma", 0.18, "the daily rate of recovery").range(0, 100)},
               .make = make,
               .timing = {.unit = pf::TimeUnit::days, .dt = 0.5}});
}
