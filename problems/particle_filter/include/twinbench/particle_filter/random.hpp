// The random numbers of one particle at one step, or of a vector of particles.
#pragma once

#include <twinbench/common/binomial.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/common/uniform.hpp>

#include <cstdint>

namespace twinbench::particle_filter {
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

/// Where a particle's first draw at a step begins in layer 0 of its filter's stream. Neighbours
/// share a Philox block there, so a model that draws once a step wastes no random bits.
template <class Real>
TWINBENCH_INLINE std::uint64_t first_word_index(std::uint32_t step, std::uint32_t particle) {
  return (std::uint64_t{step} << 32) + std::uint64_t{particle} * words_per_draw<Real>;
}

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

/// A particle's own Philox blocks at one step, from one layer on.
template <class Lanes>
struct OwnBlocks {
  using Word = typename LaneWords<Lanes>::Unsigned;

  Word particle;
  std::uint32_t step;
  std::uint32_t id;
  std::uint32_t layer;
  std::uint64_t seed;

  [[nodiscard]] TWINBENCH_INLINE PhiloxBlock<Word> block(std::uint32_t later) const {
    return philox<Word>({particle, Word{} + step, Word{} + id, Word{} + (layer + later)}, seed);
  }

  /// For the binomial sampler's retries.
  TWINBENCH_INLINE twinbench::detail::UniformPair<Lanes> operator()(unsigned number) const {
    const PhiloxBlock<Word> words = block(number);
    return {uniform_of<Lanes>(words.x, words.y), uniform_of<Lanes>(words.z, words.w)};
  }
};

}  // namespace detail

/// What a model draws from. Each lane gets the numbers that its particle would get alone, provided
/// that which draws are made does not depend on the other lanes.
template <class Lanes>
class Random {
 public:
  using Word = typename detail::LaneWords<Lanes>::Unsigned;

  /// For one particle.
  TWINBENCH_INLINE Random(RandomStream stream, std::uint32_t step, std::uint32_t particle)
      : Random(stream, step, particle, 0, 0) {
    const std::uint64_t first = detail::first_word_index<Lanes>(step, particle);
    block_.x = random_word(stream, first);
    block_.y = is_single<Lanes> ? 0 : random_word(stream, first + 1);
  }

  /// For the filter's kernels, which compute the first draw's words for several particles at once.
  TWINBENCH_INLINE Random(RandomStream stream, std::uint32_t step, Word particle, Word first,
                          Word second)
      : own_{particle, step, stream.id, 0, stream.seed}, block_{first, second, Word{}, Word{}} {}

  /// 32 random bits. So a scalar `Random` is a source for any sampler, such as `poisson::draw`.
  TWINBENCH_INLINE Word operator()() {
    reserve(1);
    return take();
  }

  /// Strictly between 0 and 1.
  TWINBENCH_INLINE Lanes uniform() { return unit_uniform(signed_uniform()); }

  /// With mean 0 and variance 1.
  TWINBENCH_INLINE Lanes normal() {
    return math::detail::unchecked_normal_quantile(signed_uniform());
  }

  /// With mean 1.
  TWINBENCH_INLINE Lanes exponential() {
    return twinbench::detail::unchecked_exponential_of(signed_uniform());
  }

  /// As `draw_binomial`. `probability` is lanes, or one number for all.
  template <class Probability>
  TWINBENCH_INLINE Lanes binomial(Lanes trials, Probability probability) {
    // Lanes differ in how often they try again, so each call has layers of its own for that.
    constexpr std::uint32_t upper_layers = 1U << 31;
    constexpr std::uint32_t layers_each = 128;
    const Lanes first = uniform();
    detail::OwnBlocks<Lanes> retries = own_;
    retries.layer = upper_layers + (4 * own_.layer + 4 - left_) * layers_each;
    return twinbench::detail::binomial(trials, splat<Lanes>(probability), first, retries);
  }

 private:
  TWINBENCH_INLINE Lanes signed_uniform() {
    reserve(detail::words_per_draw<Lanes>);
    const Word first = take();
    return detail::uniform_of<Lanes>(first, is_single<Lanes> ? first : take());
  }

  TWINBENCH_INLINE void reserve(unsigned words) {
    if (left_ < words) {
      ++own_.layer;
      block_ = own_.block(0);
      left_ = 4;
    }
  }

  TWINBENCH_INLINE Word take() {
    const Word word = block_.x;
    block_ = {block_.y, block_.z, block_.w, Word{}};
    --left_;
    return word;
  }

  detail::OwnBlocks<Lanes> own_;
  PhiloxBlock<Word> block_;
  unsigned left_ = detail::words_per_draw<Lanes>;
};

}  // namespace twinbench::particle_filter
