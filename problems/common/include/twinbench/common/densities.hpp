// The logarithms of densities and masses, for the laws that a model can draw from. Each argument is
// lanes, or one number for all. They give the same bits on every device.
//
// A value that the law cannot take gives minus infinity, and NaN or a parameter out of range gives
// NaN. They are written in deviances, as in Loader, "Fast and accurate computation of binomial
// probabilities" (2000), so they keep their precision where the usual terms cancel.
#pragma once

#include <twinbench/common/special.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace twinbench {
namespace detail {

template <class First, class... Rest>
struct WidestOf {
  using Type = First;
};

/// The first type that is lanes, or else the first that is a float or a double.
template <class First, class Second, class... Rest>
struct WidestOf<First, Second, Rest...>
    : WidestOf<std::conditional_t<std::is_integral_v<First> || (std::is_arithmetic_v<First> &&
                                                                !std::is_arithmetic_v<Second>),
                                  Second, First>,
               Rest...> {};

template <class... Arguments>
using LanesAmong = typename WidestOf<Arguments...>::Type;

/// ln x! less its part x ln x - x, for x above 0.
template <class Real>
TWINBENCH_INLINE Real factorial_rest(Real x) {
  const Real logarithm = math::log(x);
  Real result = logarithm / 2 + static_cast<ScalarOf<Real>>(math::log_root_two_pi) +
                math::detail::stirling_series(x);
  if (const auto small = x < math::detail::stirling_start; any(small)) {
    result = select(small, math::detail::positive_lgamma(x + 1) - x * (logarithm - 1), result);
  }
  return result;
}

/// ln(mean^x e^-mean / x!), for any x and mean from 0. `excess` is mean - x.
template <class Real>
TWINBENCH_OUT_OF_LINE Real log_poisson_term(Real x, Real mean, Real excess) {
  const Real some = select(x > 0, x, splat<Real>(1));
  const Real ratio = mean / some;
  const auto usual =
      ratio >= math::detail::least_normal<Real> && ratio < math::detail::infinity<Real>;
  const Real log_ratio = select(usual, math::log(ratio), math::log(mean) - math::log(some));
  const Real deviance =
      select(magnitude(excess) < some / 4, some * math::log1p_minus_x(excess / some),
             multiply_add(some, log_ratio, -excess));
  return select(x > 0 && mean < math::detail::infinity<Real>, deviance - factorial_rest(some),
                -mean);
}

/// The log-mass of so many successes and failures, which need not be whole. The chances sum to 1.
template <class Real>
TWINBENCH_INLINE Real log_binomial_term(Real successes, Real failures, Real chance,
                                        Real other_chance) {
  const Real trials = successes + failures;
  const Real excess = select(chance < other_chance, multiply_add(trials, chance, -successes),
                             multiply_add(-trials, other_chance, failures));
  return log_poisson_term(successes, trials * chance, excess) +
         log_poisson_term(failures, trials * other_chance, -excess) +
         select(trials > 0, factorial_rest(trials), Real{});
}

template <class Real, class Valid, class Possible>
TWINBENCH_INLINE Real within_support(Real value, Valid valid, Possible possible, Real result) {
  // NOLINTNEXTLINE(misc-redundant-expression): NaN is unequal to itself
  return select(valid && value == value,
                select(possible, result, splat<Real>(-math::detail::infinity<Real>)),
                splat<Real>(math::detail::not_a_number<Real>));
}

template <class Real>
TWINBENCH_INLINE auto is_count(Real x) {
  return x >= 0 && x < math::detail::infinity<Real> && round_down(x) == x;
}

template <class Real>
TWINBENCH_INLINE auto is_positive(Real x) {
  return x > 0 && x < math::detail::infinity<Real>;
}

/// The log-density at 0 of a law that starts as x^(shape - 1), and is `at_one` there for a shape
/// of 1.
template <class Real>
TWINBENCH_INLINE Real at_edge(Real shape, Real at_one) {
  const Real endless = splat<Real>(math::detail::infinity<Real>);
  return select(shape == 1, at_one, select(shape < 1, endless, -endless));
}

}  // namespace detail

template <class Value, class Mean, class Deviation,
          class Real = detail::LanesAmong<Value, Mean, Deviation>>
TWINBENCH_INLINE Real log_normal_density(Value value, Mean mean, Deviation deviation) {
  const Real x = splat<Real>(value);
  const Real width = splat<Real>(deviation);
  const Real distance = x - splat<Real>(mean);
  const Real score = distance / width;
  const Real usual = polynomial(score * score, -math::log_root_two_pi, -0.5) - math::log(width);
  const Real endless = splat<Real>(math::detail::infinity<Real>);
  return detail::within_support(distance, width >= 0, width > 0 || distance == 0,
                                select(width > 0, usual, endless));
}

template <class Count, class Trials, class Probability,
          class Real = detail::LanesAmong<Count, Trials, Probability>>
TWINBENCH_INLINE Real log_binomial_mass(Count count, Trials trials, Probability probability) {
  const Real x = splat<Real>(count);
  const Real all = splat<Real>(trials);
  const Real chance = splat<Real>(probability);
  return detail::within_support(x, detail::is_count(all) && chance >= 0 && chance <= 1,
                                detail::is_count(x) && x <= all,
                                detail::log_binomial_term(x, all - x, chance, 1 - chance));
}

template <class Value, class Shape, class Scale,
          class Real = detail::LanesAmong<Value, Shape, Scale>>
TWINBENCH_INLINE Real log_gamma_density(Value value, Shape shape, Scale scale) {
  const Real x = splat<Real>(value);
  const Real order = splat<Real>(shape);
  const Real unit = splat<Real>(scale);
  const Real inside =
      detail::log_poisson_term(order, x / unit, multiply_add(-order, unit, x) / unit) +
      (math::log(order) - math::log(x));
  return detail::within_support(x, detail::is_positive(order) && detail::is_positive(unit), x >= 0,
                                select(x == 0, detail::at_edge(order, -math::log(unit)), inside));
}

template <class Value, class First, class Second,
          class Real = detail::LanesAmong<Value, First, Second>>
TWINBENCH_INLINE Real log_beta_density(Value value, First first, Second second) {
  const Real x = splat<Real>(value);
  const Real a = splat<Real>(first);
  const Real b = splat<Real>(second);
  const Real inside = detail::log_binomial_term(a, b, x, 1 - x) +
                      (math::log(a * (b / (a + b))) - math::log(x * (1 - x)));
  return detail::within_support(x, detail::is_positive(a) && detail::is_positive(b),
                                x >= 0 && x <= 1,
                                select(x == 0, detail::at_edge(a, math::log(b)),
                                       select(x == 1, detail::at_edge(b, math::log(a)), inside)));
}

/// With the variance `mean` + `mean`^2 / `size`. An infinite size gives the Poisson law.
template <class Count, class Size, class Mean, class Real = detail::LanesAmong<Count, Size, Mean>>
TWINBENCH_INLINE Real log_negative_binomial_mass(Count count, Size size, Mean mean) {
  const Real x = splat<Real>(count);
  const Real order = splat<Real>(size);
  const Real centre = splat<Real>(mean);
  Real result =
      detail::log_binomial_term(order, x, order / (order + centre), centre / (order + centre)) +
      math::log(order / (order + x));
  if (const auto is_poisson = order == math::detail::infinity<Real>; any(is_poisson)) {
    result = select(is_poisson, detail::log_poisson_term(x, centre, centre - x), result);
  }
  return detail::within_support(x, order > 0 && centre >= 0,
                                detail::is_count(x) && centre < math::detail::infinity<Real>,
                                result);
}

/// Of `counts` leaving by each exit, with the arguments of `BasicRandom::euler_multinomial`.
template <class Real, class... Rates>
TWINBENCH_INLINE Real log_euler_multinomial_mass(const std::array<Real, sizeof...(Rates)>& counts,
                                                 Real size, ScalarOf<Real> duration,
                                                 Rates... rates) {
  const std::array<Real, sizeof...(Rates)> own{splat<Real>(rates)...};
  const Real total = (splat<Real>(rates) + ...);
  const Real scale = select(total > 0, size * -math::expm1(-total * duration) / total, Real{});
  // A multinomial is independent Poisson counts, given their sum.
  Real result = select(size > 0, detail::factorial_rest(size), Real{});
  Real staying = size;
  Real excess{};
  auto valid = detail::is_count(size) && splat<Real>(duration) >= 0;
  auto possible = valid;
  for (std::size_t exit = 0; exit < own.size(); ++exit) {
    const Real mean = scale * own[exit];
    result += detail::log_poisson_term(counts[exit], mean, mean - counts[exit]);
    staying -= counts[exit];
    excess -= mean - counts[exit];
    valid = valid && own[exit] >= 0;
    possible = possible && detail::is_count(counts[exit]);
  }
  result += detail::log_poisson_term(staying, size * math::exp(-total * duration), excess);
  return detail::within_support(staying, valid, possible && staying >= 0, result);
}

}  // namespace twinbench
