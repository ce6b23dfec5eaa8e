// A model whose state is one draw from a chosen law, and its log-density.
#pragma once

#include <twinbench/particle_filter/model.hpp>

namespace twinbench::tests {

enum class Law : std::uint8_t {
  binomial,
  poisson,
  gamma,
  beta,
  negative_binomial,
  euler_multinomial
};

template <class Number>
struct Drawing {
  using Real = Number;
  static constexpr std::array variables{"draw", "second", "log_density"};

  Law law;
  Real first;
  Real second = 0;

  template <class Lanes>
  TWINBENCH_INLINE void initialise(particle_filter::State<Lanes, 3>& state,
                                   particle_filter::Random<Lanes>& random) const {
    state = {};
    auto& [draw, other, density] = state;
    if (law == Law::binomial) {
      density =
          log_binomial_mass(draw = random.binomial(splat<Lanes>(first), second), first, second);
    } else if (law == Law::poisson) {
      density = particle_filter::log_poisson_mass(Real{3}, draw = random.poisson(first));
    } else if (law == Law::gamma) {
      density = log_gamma_density(draw = random.gamma(first, second), first, second);
    } else if (law == Law::beta) {
      density = log_beta_density(draw = random.beta(first, second), first, second);
    } else if (law == Law::negative_binomial) {
      density =
          log_negative_binomial_mass(draw = random.negative_binomial(first, second), first, second);
    } else {
      const auto counts = random.euler_multinomial(splat<Lanes>(first), 0.5F, second, 1, 0.01F);
      draw = counts[0];
      other = counts[2];
      density = log_euler_multinomial_mass(counts, splat<Lanes>(first), 0.5F, second, 1, 0.01F);
    }
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(particle_filter::State<Lanes, 3>& /*state*/, int /*step*/,
                             particle_filter::Random<Lanes>& /*random*/) const {}

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const particle_filter::State<Lanes, 3>& /*state*/,
                                    Real /*seen*/,
                                    particle_filter::Random<Lanes>& /*random*/) const {
    return Lanes{};
  }
};

}  // namespace twinbench::tests
