// The random numbers of one particle at one step, or of a vector of particles.
#pragma once

#include <twinbench/common/random.hpp>

#include <cstdint>

namespace twinbench::particle_filter {
namespace detail {

using twinbench::detail::LaneWords;
using twinbench::detail::uniform_of;
using twinbench::detail::words_per_draw;

/// Where a particle's first draw at a step begins in layer 0 of its filter's stream. Neighbours
/// share a Philox block there, so a model that draws once a step wastes no random bits.
template <class Real>
TWINBENCH_INLINE std::uint64_t first_word_index(std::uint32_t step, std::uint32_t particle) {
  return (std::uint64_t{step} << 32) + std::uint64_t{particle} * words_per_draw<Real>;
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

  /// For a sampler's retries.
  TWINBENCH_INLINE twinbench::detail::UniformPair<Lanes> operator()(unsigned number) const {
    const PhiloxBlock<Word> words = block(number);
    return {uniform_of<Lanes>(words.x, words.y), uniform_of<Lanes>(words.z, words.w)};
  }
};

/// The same with half the blocks in float, where a block has the words for two attempts at
/// rejection. Those must come in order.
template <class Lanes>
struct PairedBlocks {
  OwnBlocks<Lanes> own;
  twinbench::detail::UniformPair<Lanes> spare{};

  TWINBENCH_INLINE twinbench::detail::UniformPair<Lanes> operator()(unsigned number) {
    if (!is_single<Lanes> || number >= twinbench::detail::rejection_attempts) {
      return own(number);
    }
    if (number % 2 == 1) {
      return spare;
    }
    const auto words = own.block(number);
    spare = {uniform_of<Lanes>(words.y, words.y), uniform_of<Lanes>(words.w, words.w)};
    return {uniform_of<Lanes>(words.x, words.x), uniform_of<Lanes>(words.z, words.z)};
  }
};

template <class Lanes>
class ParticleWords : public twinbench::detail::WordQueue<Lanes> {
 public:
  using Word = typename LaneWords<Lanes>::Unsigned;
  static constexpr bool uniform_has_24_bits = false;

  /// For one particle.
  TWINBENCH_INLINE ParticleWords(RandomStream stream, std::uint32_t step, std::uint32_t particle)
      : ParticleWords(stream, step, particle, 0, 0) {
    const std::uint64_t first = first_word_index<Lanes>(step, particle);
    this->block.x = random_word(stream, first);
    this->block.y = is_single<Lanes> ? 0 : random_word(stream, first + 1);
  }

  /// For the filter's kernels, which compute the first draw's words for several particles at once.
  TWINBENCH_INLINE ParticleWords(RandomStream stream, std::uint32_t step, Word particle, Word first,
                                 Word second)
      : twinbench::detail::WordQueue<Lanes>{{first, second, Word{}, Word{}}, words_per_draw<Lanes>},
        own_{particle, step, stream.id, 0, stream.seed} {}

  TWINBENCH_INLINE PhiloxBlock<Word> next_block() {
    ++own_.layer;
    return own_.block(0);
  }

  /// Lanes differ in how often a sampler tries again, so each draw has layers of its own for that.
  [[nodiscard]] TWINBENCH_INLINE OwnBlocks<Lanes> retries() const {
    constexpr std::uint32_t upper_layers = 1U << 31;
    constexpr std::uint32_t layers_each = 128;
    OwnBlocks<Lanes> blocks = own_;
    blocks.layer = upper_layers + (4 * own_.layer + 4 - this->left) * layers_each;
    return blocks;
  }

  [[nodiscard]] TWINBENCH_INLINE PairedBlocks<Lanes> paired_retries() const { return {retries()}; }

 private:
  OwnBlocks<Lanes> own_;
};

}  // namespace detail

/// What a model draws from. `Random<Real>(stream, step, particle)` makes that of one particle.
template <class Lanes>
using Random = BasicRandom<detail::ParticleWords<Lanes>>;

}  // namespace twinbench::particle_filter
