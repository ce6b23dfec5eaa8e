// Cholera in Dhaka: King, Ionides, Pascual and Bouma, "Inapparent infections and cholera dynamics"
// (Nature, 2008). Time is in years. People are infected from the environment and by one another, at
// rates that follow the seasons, and lose their immunity in three stages. Deaths are counted
// monthly.
#include <twinbench/particle_filter/model.hpp>
#include <twinbench/particle_filter/plugin.hpp>

#include <numeric>

namespace math = twinbench::math;
namespace pf = twinbench::particle_filter;
namespace sdk = twinbench::sdk;

constexpr int seasons = 6;

template <class Number>
struct Cholera {
  using Real = Number;
  static constexpr std::array variables{"susceptible", "infected", "inapparent", "immune1",
                                        "immune2",     "immune3",  "deaths",     "violated"};
  static constexpr std::array counters{"deaths", "violated"};
  static constexpr std::array observations{"deaths"};
  static constexpr std::array covariates{"trend", "dpopdt", "pop",   "seas1", "seas2",
                                         "seas3", "seas4",  "seas5", "seas6"};
  enum Covariate : std::uint8_t { trend, growth, population, first_season };

  Real gamma, waning, mortality, delta, tau, alpha, severe, rho;
  double beta_trend, noise;
  std::array<double, seasons> log_beta, log_omega;
  std::array<double, 6> initial;

  explicit Cholera(const pf::Values& values)
      : gamma(values.real("gamma")),
        waning(3 * values.real("epsilon")),
        mortality(values.real("mortality")),
        delta(values.real("delta")),
        tau(values.real("tau")),
        alpha(values.real("alpha")),
        severe(values.real("severe")),
        rho(values.real("rho")),
        beta_trend(values.real("beta_trend")),
        noise(values.real("noise")),
        log_beta(values.vector<seasons>("log_beta")),
        log_omega(values.vector<seasons>("omega")),
        initial(values.vector<6>("initial")) {
    const double total = std::accumulate(initial.begin(), initial.end(), 0.0);
    if (total == 0) {
      throw sdk::InvalidParameter("initial", "initial must have a share above 0");
    }
    std::ranges::transform(initial, initial.begin(), [&](double share) { return share / total; });
    std::ranges::transform(log_omega, log_omega.begin(), math::log<double>);
  }

  template <class Lanes>
  TWINBENCH_INLINE void initialise(pf::State<Lanes, 8>& state, const pf::Instant& now,
                                   pf::Random<Lanes>& /*random*/) const {
    state = {};
    for (unsigned group = 0; group < initial.size(); ++group) {
      state[group] = twinbench::splat<Lanes>(initial[group] * now.covariates[population]);
    }
  }

  struct alignas(16) Rates {
    Real beta, spread, omega, births, per_head, duration;
  };

  [[nodiscard]] TWINBENCH_INLINE Rates share(const pf::Instant& now) const {
    double beta = beta_trend * now.covariates[trend];
    double omega = 0;
    for (int season = 0; season < seasons; ++season) {
      beta += now.covariates[first_season + season] * log_beta[season];
      omega += now.covariates[first_season + season] * log_omega[season];
    }
    return {Real(math::exp(beta)),
            Real(noise / twinbench::square_root(now.length)),
            Real(math::exp(omega)),
            Real(now.covariates[growth] + delta * now.covariates[population]),
            Real(1 / now.covariates[population]),
            Real(now.length)};
  }

  // One step of Euler's method.
  template <class Lanes>
  TWINBENCH_INLINE void move(pf::State<Lanes, 8>& state, const Rates& now,
                             pf::Random<Lanes>& random) const {
    const auto [susceptible, infected, inapparent, immune1, immune2, immune3, deaths, violated] =
        state;
    const Lanes beta = now.beta + now.spread * random.normal();
    const Lanes infections =
        (now.omega + beta * math::pow(infected * now.per_head, alpha)) * susceptible;
    const std::array<Lanes, 7> slopes{
        now.births - delta * susceptible + waning * immune3 + rho * inapparent - infections,
        severe * infections - (mortality + delta + gamma) * infected,
        (1 - severe) * infections - (delta + rho) * inapparent,
        gamma * infected - (waning + delta) * immune1,
        waning * immune1 - (waning + delta) * immune2,
        waning * immune2 - (waning + delta) * immune3,
        mortality * infected};
    Lanes least{};
    TWINBENCH_UNROLL
    for (unsigned variable = 0; variable < slopes.size(); ++variable) {
      const Lanes next = twinbench::polynomial(slopes[variable], state[variable], now.duration);
      least = twinbench::minimum(next, least);
      state[variable] = twinbench::maximum(next, Lanes{});
    }
    state[7] = twinbench::select(least < 0, twinbench::splat<Lanes>(1), violated);
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const pf::State<Lanes, 8>& state, Real observed,
                                    pf::Random<Lanes>& /*random*/) const {
    constexpr Real floor = 1e-18;
    const Lanes& deaths = state[6];
    const Lanes density = math::exp(pf::log_normal_density(observed, deaths, tau * deaths + floor));
    return math::log(floor + twinbench::select(state[7] == 0 && density >= 0, density, Lanes{}));
  }

  TWINBENCH_INLINE Real observe(const pf::State<Real, 8>& state, pf::Random<Real>& random) const {
    return state[6] * (1 + tau * random.normal());
  }
};

// Without a file: a steady population, and seasons that are periodic cubic B-splines.
[[maybe_unused]] static std::vector<double> usual_covariates(double time) {
  std::vector<double> values{time - 1916.08, 0, 2.4e6};
  for (int season = 0; season < seasons; ++season) {
    const double distance = std::abs(std::remainder(seasons * time - season - 0.5, seasons));
    const auto cube = [](double x) { return x > 0 ? x * x * x : 0; };
    values.push_back((cube(2 - distance) - 4 * cube(1 - distance)) / 6);
  }
  return values;
}

TWINBENCH_PLUGIN(plugin, "cholera", "1") {
  const auto rate = [](const char* name, double usual, const char* help) {
    return sdk::real(name, usual, help).range(0, 1e9);
  };
  pf::add_problem<Cholera>(
      plugin,
      {.name = "cholera",
       .summary = "The particle filter on King et al.'s model of cholera in Dhaka",
       .parameters = {rate("gamma", 20.8, "the rate of recovery"),
                      rate("epsilon", 19.1, "the rate at which immunity is lost"),
                      rate("mortality", 0.06, "the rate of death from cholera"),
                      rate("delta", 0.02, "the rate of other deaths"),
                      sdk::real("beta_trend", -0.00498, "the yearly change in log transmission")
                          .range(-1e3, 1e3),
                      rate("noise", 3.13, "the intensity of the noise in transmission"),
                      rate("tau", 0.23, "a report's relative standard deviation"),
                      sdk::real("alpha", 1, "the power of the infected share").range(0, 10),
                      sdk::real("severe", 1, "the share of infections that are severe").range(0, 1),
                      rate("rho", 0, "the rate at which inapparent infections end"),
                      sdk::vector("log_beta", std::vector{0.747, 6.38, -3.44, 4.23, 3.33, 4.55},
                                  "log transmission in each season")
                          .range(-50, 50),
                      sdk::vector("omega",
                                  std::vector{0.184, 0.0786, 0.0584, 0.00917, 0.000208, 0.0124},
                                  "the environment's force of infection in each season")
                          .range(1e-300, 1e9),
                      sdk::vector("initial",
                                  std::vector{0.621, 0.378, 0.0, 0.000843, 0.000972, 1.16e-7},
                                  "the first six variables' shares at the start")
                          .range(0, 1e30)},
       .timing = {.unit = pf::TimeUnit::years,
                  .dt = 1.0 / 240,
                  .start = 1891,
                  .interval = 1.0 / 12,
                  .covariates = usual_covariates},
       .particles = 5000});
}
