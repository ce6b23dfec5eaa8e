// The random numbers that a model draws, for one particle or episode, or for a vector of them.
// `particle_filter::Random` and `pomdp::Random` are this class over their own counters.
#pragma once

#include <twinbench/common/binomial.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/common/uniform.hpp>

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

  /// The successes in `trials`, as `draw_binomial` gives them. `probability` is lanes, or one
  /// number for all. Only a filter's model has it.
  template <class Probability>
  TWINBENCH_INLINE Real binomial(Real trials, Probability probability) {
    const Real first = uniform();
    return detail::binomial(trials, splat<Real>(probability), first, this->retries());
  }

 private:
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
