// The models that the library is built with, each in float and double.
#pragma once

#include <twinbench/particle_filter/model.hpp>

#include <cmath>

namespace twinbench::particle_filter {

struct LinearGaussianParameters {
  double initial_mean = 0;
  double initial_variance = 1;
  double persistence = 1;
  double state_variance = 1;
  double observation_variance = 1;  ///< 0 rules out every particle
};

/// x' ~ N(persistence * x, state_variance), seen as y ~ N(x, observation_variance).
template <class Number>
class LinearGaussian {
 public:
  using Real = Number;
  static constexpr std::array variables{"level"};
  static constexpr std::array observations{"y"};

  explicit LinearGaussian(const LinearGaussianParameters& given)
      : initial_mean_(given.initial_mean),
        initial_deviation_(std::sqrt(given.initial_variance)),
        persistence_(given.persistence),
        state_deviation_(std::sqrt(given.state_variance)),
        curvature_(-0.5 / given.observation_variance),
        log_peak_(-log_root_two_pi - math::log(maximum(given.observation_variance,
                                                       std::numeric_limits<double>::denorm_min())) /
                                         2) {}

  template <class Lanes>
  TWINBENCH_INLINE void initialise(State<Lanes, 1>& state, Random<Lanes>& random) const {
    state[0] = polynomial(random.normal(), initial_mean_, initial_deviation_);
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(State<Lanes, 1>& state, int /*step*/, Random<Lanes>& random) const {
    state[0] = polynomial(random.normal(), persistence_ * state[0], state_deviation_);
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const State<Lanes, 1>& state, Real observation,
                                    Random<Lanes>& /*random*/) const {
    const Lanes error = observation - state[0];
    return polynomial(error * error, log_peak_, curvature_);
  }

  TWINBENCH_INLINE Real observe(const State<Real, 1>& state, Random<Real>& random) const {
    return state[0] + random.normal() / square_root(-2 * curvature_);
  }

 private:
  Real initial_mean_;
  Real initial_deviation_;
  Real persistence_;
  Real state_deviation_;
  Real curvature_;
  Real log_peak_;
};

struct StochasticVolatilityParameters {
  double mu = -1.02;
  double rho = 0.9702;  ///< strictly between -1 and 1
  double sigma = 0.178;
};

/// x' ~ N(mu + rho * (x - mu), sigma^2) from its stationary law, seen as y ~ N(0, e^x).
template <class Number>
class StochasticVolatility {
 public:
  using Real = Number;
  static constexpr std::array variables{"log_variance"};
  static constexpr std::array observations{"y"};

  explicit StochasticVolatility(const StochasticVolatilityParameters& given)
      : mu_(given.mu),
        rho_(given.rho),
        sigma_(given.sigma),
        stationary_deviation_(given.sigma / std::sqrt(1 - given.rho * given.rho)) {}

  template <class Lanes>
  TWINBENCH_INLINE void initialise(State<Lanes, 1>& state, Random<Lanes>& random) const {
    state[0] = polynomial(random.normal(), mu_, stationary_deviation_);
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(State<Lanes, 1>& state, int /*step*/, Random<Lanes>& random) const {
    state[0] = polynomial(random.normal(), polynomial(state[0] - mu_, mu_, rho_), sigma_);
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const State<Lanes, 1>& state, Real observation,
                                    Random<Lanes>& /*random*/) const {
    // The exponential must not overflow, since an observation of 0 would then give NaN.
    const Lanes twice =
        polynomial(math::detail::unchecked_exp(-state[0]), state[0], observation * observation);
    return polynomial(twice, -log_root_two_pi, -0.5);
  }

  TWINBENCH_INLINE Real observe(const State<Real, 1>& state, Random<Real>& random) const {
    return math::exp(state[0] / 2) * random.normal();
  }

 private:
  Real mu_;
  Real rho_;
  Real sigma_;
  Real stationary_deviation_;
};

struct SirParameters {
  double susceptible = 1000;
  double infected = 10;
  double beta = 0.2;
  double gamma = 0.1;
  double waning = 0;
  int substeps = 4;
};

/// An epidemic in `substeps` binomial moves a day, seen as a Poisson count of the day's infections.
/// The population is at most 2^24 in float.
template <class Number>
class Sir {
 public:
  using Real = Number;
  static constexpr std::array variables{"susceptible", "infected", "recovered", "infections"};
  static constexpr std::array observations{"cases"};
  static constexpr bool moves_first = true;

  /// The mean of the exponential noise that keeps a day without infections from being impossible.
  static constexpr double background = 1e-6;

  explicit Sir(const SirParameters& given)
      : susceptible_(given.susceptible),
        infected_(given.infected),
        contact_(given.beta / maximum(given.susceptible + given.infected, 1.0)),
        duration_(1.0 / given.substeps),
        recovery_(-math::expm1(-given.gamma) / given.substeps),
        waning_(-math::expm1(-given.waning) / given.substeps),
        substeps_(given.substeps) {}

  template <class Lanes>
  TWINBENCH_INLINE void initialise(State<Lanes, 4>& state, Random<Lanes>& /*random*/) const {
    state = {splat<Lanes>(susceptible_), splat<Lanes>(infected_), Lanes{}, Lanes{}};
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(State<Lanes, 4>& state, int /*step*/, Random<Lanes>& random) const {
    auto& [susceptible, infected, recovered, infections] = state;
    infections = Lanes{};
    for (int substep = 0; substep < substeps_; ++substep) {
      const Lanes risk = -duration_ * math::detail::unchecked_expm1(-contact_ * infected);
      const Lanes caught = random.binomial(susceptible, risk);
      const Lanes cured = random.binomial(infected, recovery_);
      const Lanes waned = waning_ > 0 ? random.binomial(recovered, waning_) : Lanes{};
      susceptible += waned - caught;
      infected += caught - cured;
      recovered += cured - waned;
      infections += caught;
    }
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const State<Lanes, 4>& state, Real observation,
                                    Random<Lanes>& random) const {
    return log_poisson_mass(observation, polynomial(random.exponential(), state[3], background));
  }

  TWINBENCH_INLINE Real observe(const State<Real, 4>& state, Random<Real>& random) const {
    return random.poisson(polynomial(random.exponential(), state[3], background));
  }

 private:
  Real susceptible_;
  Real infected_;
  Real contact_;
  Real duration_;
  Real recovery_;
  Real waning_;
  int substeps_;
};

}  // namespace twinbench::particle_filter
