// Philox4x32-10, a counter-based generator: Salmon, Moraes, Dror and Shaw, "Parallel random
// numbers: as easy as 1, 2, 3" (SC 2011). Any word can be computed without those before it, so
// results do not depend on how the work is shared out.
#pragma once

#include <twinbench/common/lanes.hpp>
#include <twinbench/common/portable.hpp>

#include <cstdint>

namespace twinbench {

/// A counter, or the random words made from it. `Word` is `std::uint32_t` or lanes of it.
template <class Word>
struct PhiloxBlock {
  Word x;
  Word y;
  Word z;
  Word w;
};

/// The low half of `key` is the paper's first key word.
template <class Word>
TWINBENCH_INLINE PhiloxBlock<Word> philox(PhiloxBlock<Word> block, std::uint64_t key) {
  constexpr std::uint32_t first_multiplier = 0xD2511F53;
  constexpr std::uint32_t second_multiplier = 0xCD9E8D57;
  constexpr std::uint32_t first_key_step = 0x9E3779B9;   // the golden ratio
  constexpr std::uint32_t second_key_step = 0xBB67AE85;  // the square root of 3, less 1
  constexpr int rounds = 10;
  auto first_key = static_cast<std::uint32_t>(key);
  auto second_key = static_cast<std::uint32_t>(key >> 32);
  TWINBENCH_UNROLL
  for (int round = 0; round < rounds; ++round) {
    const WideProduct<Word> first = multiply_wide(block.x, first_multiplier);
    const WideProduct<Word> second = multiply_wide(block.z, second_multiplier);
    block = {second.high ^ block.y ^ first_key, second.low, first.high ^ block.w ^ second_key,
             first.low};
    first_key += first_key_step;
    second_key += second_key_step;
  }
  return block;
}

/// Names a supply of random words. Streams that differ in either member share none, so give each
/// call of a bulk function its own `id`.
struct RandomStream {
  std::uint64_t seed = 0;
  std::uint32_t id = 0;
};

/// Words 4 * index to 4 * index + 3 of a stream. Each `layer` is a separate sequence: bulk
/// functions draw from layer 0, and a `PhiloxEngine` from the others.
TWINBENCH_INLINE PhiloxBlock<std::uint32_t> random_block(RandomStream stream, std::uint64_t index,
                                                         std::uint32_t layer = 0) {
  return philox<std::uint32_t>({static_cast<std::uint32_t>(index),
                                static_cast<std::uint32_t>(index >> 32), stream.id, layer},
                               stream.seed);
}

/// One word of a stream's layer 0.
TWINBENCH_INLINE std::uint32_t random_word(RandomStream stream, std::uint64_t index) {
  const PhiloxBlock<std::uint32_t> block = random_block(stream, index / 4);
  const bool odd = index % 2 == 1;
  return index % 4 < 2 ? select(odd, block.y, block.x) : select(odd, block.w, block.z);
}

/// A sequence of about 2^34 words that belongs to one sample, particle or thread. It meets the
/// standard's requirements for a uniform random bit generator, and costs nothing until it is used.
class PhiloxEngine {
 public:
  using result_type = std::uint32_t;  // NOLINT(readability-identifier-naming): the standard's name

  TWINBENCH_INLINE PhiloxEngine(RandomStream stream, std::uint64_t index)
      : stream_(stream), index_(index) {}

  TWINBENCH_INLINE static constexpr result_type min() { return 0; }
  TWINBENCH_INLINE static constexpr result_type max() { return ~result_type{0}; }

  TWINBENCH_INLINE result_type operator()() {
    if (left_ == 0) {
      block_ = random_block(stream_, index_, ++layer_);
      left_ = 4;
    }
    // Shifting, unlike indexing, keeps the block in registers on the GPU.
    const result_type word = block_.x;
    block_ = {block_.y, block_.z, block_.w, 0};
    --left_;
    return word;
  }

 private:
  RandomStream stream_;
  std::uint64_t index_;
  PhiloxBlock<std::uint32_t> block_{};
  std::uint32_t layer_ = 0;
  int left_ = 0;
};

}  // namespace twinbench
