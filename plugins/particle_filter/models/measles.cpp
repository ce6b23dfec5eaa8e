// Measles in London: He, Ionides and King, "Plug-and-play inference for disease dynamics: measles
// in large and small populations as a case study" (J. R. Soc. Interface, 2010). Time is in years.
// Children enter at school age and mix more in term, and some of each week's recoveries are
// reported.
#include <twinbench/particle_filter/model.hpp>
#include <twinbench/particle_filter/plugin.hpp>

#include <numeric>

namespace math = twinbench::math;
namespace pf = twinbench::particle_filter;
namespace sdk = twinbench::sdk;

template <class Number>
struct Measles {
  using Real = Number;
  static constexpr std::array variables{"susceptible", "exposed", "infected", "recovered",
                                        "recoveries"};
  static constexpr std::array counters{"recoveries"};
  static constexpr std::array observations{"cases"};
  static constexpr std::array covariates{"pop", "birthrate"};
  enum Covariate : std::uint8_t { population, birthrate };

  Real sigma, gamma, mu, alpha, iota, rho, psi;
  double reproduction_number, noise, cohort, amplitude;
  std::array<double, 4> initial;

  explicit Measles(const pf::Values& values)
      : sigma(values.real("sigma")),
        gamma(values.real("gamma")),
        mu(values.real("mu")),
        alpha(values.real("alpha")),
        iota(values.real("iota")),
        rho(values.real("rho")),
        psi(values.real("psi")),
        reproduction_number(values.real("reproduction_number")),
        noise(values.real("noise")),
        cohort(values.real("cohort")),
        amplitude(values.real("amplitude")),
        initial(values.vector<4>("initial")) {
    const double total = std::accumulate(initial.begin(), initial.end(), 0.0);
    if (total == 0) {
      throw sdk::InvalidParameter("initial", "initial must have a share above 0");
    }
    std::ranges::transform(initial, initial.begin(), [&](double share) { return share / total; });
  }

  template <class Lanes>
  TWINBENCH_INLINE void initialise(pf::State<Lanes, 5>& state, const pf::Instant& now,
                                   pf::Random<Lanes>& /*random*/) const {
    state = {};
    for (unsigned group = 0; group < initial.size(); ++group) {
      state[group] = twinbench::splat<Lanes>(
          twinbench::round_down(initial[group] * now.covariates[population] + 0.5));
    }
  }

  struct alignas(16) Rates {
    Real contact, noise_shape, births, people, duration;
  };

  [[nodiscard]] TWINBENCH_INLINE Rates share(const pf::Instant& now) const {
    const double fraction = now.time - twinbench::round_down(now.time);
    const double day = 365.25 * fraction;
    const bool in_term = (day >= 7 && day <= 100) || (day >= 115 && day <= 199) ||
                         (day >= 252 && day <= 300) || (day >= 308 && day <= 356);
    const double season = in_term ? 1 + amplitude * 0.2411 / 0.7589 : 1 - amplitude;
    const double beta =
        reproduction_number * season * -math::expm1(-(gamma + mu) * now.length) / now.length;
    const bool is_admission = twinbench::magnitude(fraction - 251.0 / 365) < now.length / 2;
    const double births =
        now.covariates[birthrate] * ((1 - cohort) * now.length + (is_admission ? cohort : 0));
    // The noise is a gamma variate over its shape, and so has the mean 1.
    const double shape = twinbench::minimum(now.length / (noise * noise), 1e15);
    return {Real(beta / now.covariates[population] / shape), Real(shape), Real(births),
            Real(now.covariates[population]), Real(now.length)};
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(pf::State<Lanes, 5>& state, const Rates& now,
                             pf::Random<Lanes>& random) const {
    auto& [susceptible, exposed, infected, recovered, recoveries] = state;
    const Lanes force =
        now.contact * math::pow(infected + iota, alpha) * random.gamma(now.noise_shape);
    const Lanes births = random.poisson(now.births);
    const auto [caught, dead_susceptible] =
        random.euler_multinomial(susceptible, now.duration, force, mu);
    const auto [fallen_ill, dead_exposed] =
        random.euler_multinomial(exposed, now.duration, sigma, mu);
    const auto [cured, dead_infected] = random.euler_multinomial(infected, now.duration, gamma, mu);
    susceptible += births - caught - dead_susceptible;
    exposed += caught - fallen_ill - dead_exposed;
    infected += fallen_ill - cured - dead_infected;
    recovered = now.people - susceptible - exposed - infected;
    recoveries += cured;
  }

  // A report is a normal that is rounded to a whole number, or to 0 from below.
  template <class Lanes>
  [[nodiscard]] TWINBENCH_INLINE Lanes deviation_about(Lanes mean) const {
    return twinbench::square_root(mean * (1 - rho + psi * psi * mean)) + Real(1e-18);
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const pf::State<Lanes, 5>& state, Real cases,
                                    pf::Random<Lanes>& /*random*/) const {
    const Lanes mean = rho * state[4];
    const Lanes deviation = deviation_about(mean);
    // By symmetry both ends are taken in the lower tail, where they keep their precision.
    const Lanes distance = cases > 0 ? -twinbench::magnitude(cases - mean) : -mean;
    const Lanes below = cases > 0 ? math::normal_cdf((distance - Real(0.5)) / deviation) : Lanes{};
    const Lanes probability = math::normal_cdf((distance + Real(0.5)) / deviation) - below;
    return math::log(twinbench::maximum(probability, Lanes{}) + Real(1e-18));
  }

  TWINBENCH_INLINE Real observe(const pf::State<Real, 5>& state, pf::Random<Real>& random) const {
    const Real mean = rho * state[4];
    return twinbench::maximum(
        twinbench::round_down(mean + deviation_about(mean) * random.normal() + Real(0.5)), Real{});
  }
};

TWINBENCH_PLUGIN(plugin, "measles", "1") {
  const auto rate = [](const char* name, double usual, const char* help) {
    return sdk::real(name, usual, help).range(0, 1e9);
  };
  const auto share = [](const char* name, double usual, const char* help) {
    return sdk::real(name, usual, help).range(0, 1);
  };
  pf::add_problem<Measles>(
      plugin,
      {.name = "measles",
       .summary = "The particle filter on He et al.'s model of measles in London",
       .parameters = {rate("reproduction_number", 56.8, "the basic one"),
                      rate("sigma", 28.9, "the rate of becoming infectious"),
                      rate("gamma", 30.4, "the rate of recovery"),
                      rate("mu", 0.02, "the rate of death"),
                      sdk::real("alpha", 0.976, "the power of the number infected").range(0, 10),
                      rate("iota", 2.9, "the infected who visit"),
                      rate("noise", 0.0878, "the intensity of the noise in transmission"),
                      share("cohort", 0.557, "of children who enter on the day of admission"),
                      share("amplitude", 0.554, "by which transmission falls in holidays"),
                      share("rho", 0.488, "of recoveries that are reported"),
                      rate("psi", 0.116, "the reports' overdispersion"),
                      sdk::vector("initial", std::vector{0.0297, 5.17e-5, 5.14e-5, 0.97},
                                  "the first four variables' shares at the start")
                          .range(0, 1e30)},
       // Without a file, the population and its births are steady.
       .timing = {.unit = pf::TimeUnit::years,
                  .dt = 1 / 365.25,
                  .start = 1950,
                  .interval = 7 / 365.25,
                  .covariates = [](double /*time*/) { return std::vector{3.4e6, 5.5e4}; }},
       .particles = 5000});
}
