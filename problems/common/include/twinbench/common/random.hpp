// The random numbers that a model draws, for one particle or episode, or for a vector of them.
// `particle_filter::Random` and `pomdp::Random` are this class over their own counters.
#pragma once

#include <twinbench/common/binomial.hpp>
#include <twinbench/common/detail/samplers.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/common/uniform.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace twinbench {
namespace detail {

/// 32-bit integers, one for each lane.
template <class Lanes, bool = std::is_arithmetic_v<Lanes>>
struct LaneWords {
  using Unsigned = std::uint32_t;
  using Signed = std::int32_t;
};
#ifndef __CUDACC__
template <class Lanes>
struct LaneWords<Lanes, false> {
  static constexpr std::size_t bytes = 4 * sizeof(Lanes) / sizeof(ScalarOf<Lanes>);
  // NOLINTBEGIN(modernize-use-using): GCC drops a dependent vector_size from an alias
  typedef std::uint32_t Unsigned __attribute__((vector_size(bytes)));
  typedef std::int32_t Signed __attribute__((vector_size(bytes)));
  // NOLINTEND(modernize-use-using)
};
#endif

/// The words that make one uniform.
template <class Lanes>
inline constexpr unsigned words_per_draw = sizeof(ScalarOf<Lanes>) / 4;

/// A `signed_uniform`, which in float needs only the first word.
template <class Lanes, class Word>
TWINBENCH_INLINE Lanes uniform_of(Word first, Word second) {
  using Signed = typename LaneWords<Lanes>::Signed;
  if constexpr (is_single<Lanes>) {
    return signed_uniform<Lanes>(convert<Signed>(first));
  } else {
    return signed_uniform<Lanes>(convert<Signed>(first), convert<Signed>(second));
  }
}

/// The unused words of a Philox block. A source of words derives from it, and has `next_block()`.
template <class Lanes>
struct WordQueue {
  using Real = Lanes;
  using Word = typename LaneWords<Lanes>::Unsigned;

  PhiloxBlock<Word> block;
  unsigned left;

  /// Shifting, unlike indexing, keeps the block in registers on the GPU.
  TWINBENCH_INLINE Word take() {
    const Word word = block.x;
    block = {block.y, block.z, block.w, Word{}};
    --left;
    return word;
  }
};

}  // namespace detail

/// A probability from 0 to 1, as the nearest multiple of 2^-31.
struct Chance {
  Chance() = default;
  TWINBENCH_INLINE constexpr Chance(double probability)
      : threshold((static_cast<std::uint64_t>(probability * 0x1p32) + 1) / 2) {}

  std::uint32_t threshold = 0;
};

/// Whether an event happens, given a random word and the event's `Chance::threshold`.
template <class Word, class Threshold>
TWINBENCH_INLINE auto happens(Word word, Threshold threshold) {
  return (word >> 1) < threshold;
}

/// Each lane gets the numbers that it would get alone, provided that the choice of draws does not
/// depend on the other lanes.
template <class Source>
class BasicRandom : private Source {
 public:
  using Real = typename Source::Real;  ///< a float or a double, or a vector of them
  using Word = typename Source::Word;  ///< a `std::uint32_t` for each lane

  using Source::Source;

  /// 32 random bits. So with one lane this is a source for any sampler, such as `poisson::draw`.
  TWINBENCH_INLINE Word operator()() {
    reserve(1);
    return this->take();
  }

  /// Whether an event happens, as a condition for `select`.
  TWINBENCH_INLINE auto chance(Chance chance) {
    const auto happened = happens((*this)(), chance.threshold);
    if constexpr (std::is_arithmetic_v<Real> || is_single<Real>) {
      return happened;
    } else {
      return convert<BitsOf<Real>>(happened);
    }
  }

  /// A whole number from 0 to `count` - 1.
  TWINBENCH_INLINE Word below(std::uint32_t count) { return multiply_wide((*this)(), count).high; }

  /// A uniform strictly between 0 and 1. In a POMDP it is a multiple of 2^-24, and may be 0.
  TWINBENCH_INLINE Real uniform() {
    if constexpr (Source::uniform_has_24_bits) {
      return convert<Real>(cast_bits<BitsOf<Real>>((*this)() >> 8)) * 0x1p-24F;
    } else {
      return unit_uniform(signed_uniform());
    }
  }

  /// A normal with mean 0 and variance 1.
  TWINBENCH_INLINE Real normal() {
    return math::detail::unchecked_normal_quantile(signed_uniform());
  }

  /// An exponential with mean 1.
  TWINBENCH_INLINE Real exponential() { return detail::unchecked_exponential_of(signed_uniform()); }

  // Only a filter's model has the draws below. They are exact. Each of their parameters is lanes,
  // or one number for all; a negative one counts as 0, and NaN gives NaN. In float, counts go up to
  // 2^24.

  /// The successes in `trials`, as `draw_binomial` gives them.
  template <class Probability>
  TWINBENCH_INLINE Real binomial(Real trials, Probability probability) {
    const Real first = uniform();
    return detail::binomial(trials, splat<Real>(probability), first, this->retries());
  }

  template <class Mean>
  TWINBENCH_INLINE Real poisson(Mean mean) {
    const Real first = uniform();
    return detail::poisson(splat<Real>(mean), first, this->paired_retries());
  }

  /// Its mean is `shape` times `scale`.
  template <class Shape, class Scale = ScalarOf<Real>>
  TWINBENCH_INLINE Real gamma(Shape shape, Scale scale = 1) {
    const detail::GammaDraw<Real> draw = gamma_parts(splat<Real>(shape));
    return draw.factor * math::exp(draw.log_rest) * maximum(Real{}, splat<Real>(scale));
  }

  /// Its mean is `first` / (`first` + `second`).
  template <class First, class Second>
  TWINBENCH_INLINE Real beta(First first, Second second) {
    const detail::GammaDraw<Real> own = gamma_parts(splat<Real>(first));
    const detail::GammaDraw<Real> other = gamma_parts(splat<Real>(second));
    const Real larger = maximum(own.log_rest, other.log_rest);
    const Real part = own.factor * math::exp(own.log_rest - larger);
    return part / (part + other.factor * math::exp(other.log_rest - larger));
  }

  /// A count with the variance `mean` + `mean`^2 / `size`, as R's rnbinom(size, mu = mean) draws
  /// it.
  template <class Size, class Mean>
  TWINBENCH_INLINE Real negative_binomial(Size size, Mean mean) {
    const Real shape = splat<Real>(size);
    const Real relative = gamma(shape);
    const auto is_poisson = shape == math::detail::infinity<Real>;
    return poisson(splat<Real>(mean) * select(is_poisson, splat<Real>(1),
                                              select(shape <= 0, Real{}, relative / shape)));
  }

  /// How many of `size` leave by each exit within `duration`, if each leaves by each at its own
  /// rate.
  template <class... Rates>
  TWINBENCH_INLINE std::array<Real, sizeof...(Rates)> euler_multinomial(Real size,
                                                                        ScalarOf<Real> duration,
                                                                        Rates... rates) {
    constexpr std::size_t exits = sizeof...(Rates);
    const std::array<Real, exits> own{maximum(Real{}, splat<Real>(rates))...};
    std::array<Real, exits + 1> from_here{};
    TWINBENCH_UNROLL
    for (std::size_t done = 0; done < exits; ++done) {
      from_here[exits - 1 - done] = own[exits - 1 - done] + from_here[exits - done];
    }
    std::array<Real, exits> counts;
    Real leaving = quick_binomial(size, -math::expm1(-from_here[0] * duration));
    TWINBENCH_UNROLL
    for (std::size_t exit = 0; exit + 1 < exits; ++exit) {
      // The less likely side is drawn, since its probability keeps its precision.
      const auto is_likely = own[exit] > from_here[exit + 1];
      const Real less = minimum(own[exit], from_here[exit + 1]);
      const Real drawn = quick_binomial(leaving, select(less > 0, less / from_here[exit], Real{}));
      counts[exit] = select(is_likely, leaving - drawn, drawn);
      leaving -= counts[exit];
    }
    counts[exits - 1] = leaving;
    return counts;
  }

 private:
  /// It has the law of `binomial`, whose bits are those of recorded runs and cannot change.
  TWINBENCH_INLINE Real quick_binomial(Real trials, Real probability) {
    const Real first = uniform();
    return detail::binomial(trials, probability, first, this->paired_retries());
  }

  TWINBENCH_INLINE detail::GammaDraw<Real> gamma_parts(Real shape) {
    const Real first = exponential();
    return detail::gamma(shape, first, this->paired_retries());
  }

  TWINBENCH_INLINE Real signed_uniform() {
    reserve(detail::words_per_draw<Real>);
    const Word first = this->take();
    return detail::uniform_of<Real>(first, is_single<Real> ? first : this->take());
  }

  TWINBENCH_INLINE void reserve(unsigned words) {
    if (this->left < words) {
      this->block = this->next_block();
      this->left = 4;
    }
  }
};

}  // namespace twinbench
