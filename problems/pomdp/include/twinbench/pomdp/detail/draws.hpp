// Which random words each part of an episode uses, and how they choose actions. A Philox counter is
// (episode, position, stream, purpose and move). The lowest 16 bits of the last count a `Random`'s
// blocks, and the next marks the words that choose actions.
#pragma once

#include <twinbench/common/detail/lean_philox.hpp>
#include <twinbench/pomdp/model.hpp>

#include <cstdint>

namespace twinbench::pomdp::detail {

using twinbench::detail::lean_philox;

enum class Purpose : std::uint8_t {
  world_start,
  world,
  first_belief,
  belief,
  tree,
  rollout,
  shared
};

template <class Word>
TWINBENCH_INLINE PhiloxBlock<Word> counter(RandomStream stream, Purpose purpose, Word episode,
                                           Word move = Word{}, Word position = Word{}) {
  return {episode, position, words<Word>(stream.id),
          move << 17 | static_cast<std::uint32_t>(purpose) << 29};
}

/// The position of a simulation's first step.
template <class Word>
TWINBENCH_INLINE Word simulation_position(Word simulation) {
  return simulation << 10;
}

/// The steps that share a block of words.
inline constexpr int block_steps = 4;

/// The words of consecutive steps, from the position in `first` on: for each step one that may
/// choose its action, and any number for the model. The two kinds come from different blocks, so
/// the compiler can leave out a kind that nothing reads.
template <class Model, class Word = std::uint32_t>
class StepWords {
 public:
  TWINBENCH_INLINE StepWords(std::uint64_t seed, const PhiloxBlock<Word>& first)
      : first_(first), counter_(first), choices_(first), block_(first), seed_(seed) {}

  /// Moves on to `step`, which counts from 0, and returns the word for its action.
  TWINBENCH_INLINE Word advance(std::uint32_t step) {
    counter_.y = first_.y + step;
    const bool fresh = step % block_steps == 0;
    choices_ = fresh ? lean_philox<Word>(
                           {counter_.x, counter_.y, counter_.z, counter_.w | 1U << 16}, seed_)
                     : rest_of(choices_);
    block_ = fresh || !OneWordSteps<Model> ? lean_philox(counter_, seed_) : rest_of(block_);
    return choices_.x;
  }

  [[nodiscard]] TWINBENCH_INLINE Random<Word> for_model() const {
    return {seed_, counter_, block_, OneWordSteps<Model> ? 1U : 4U};
  }

 private:
  TWINBENCH_INLINE static PhiloxBlock<Word> rest_of(const PhiloxBlock<Word>& block) {
    return {block.y, block.z, block.w, block.w};
  }

  PhiloxBlock<Word> first_;
  PhiloxBlock<Word> counter_;
  PhiloxBlock<Word> choices_;
  PhiloxBlock<Word> block_;
  std::uint64_t seed_;
};

/// One of the set bits of `bits`, which is not 0, with equal chances to within 2^-27.
template <class Word>
TWINBENCH_INLINE Word random_bit(Word bits, Word word) {
  // The number of set bits in each group of 2, 4 and 8, and then in the bytes up to each.
  const Word twos = bits - (bits >> 1 & 0x55555555);
  const Word fours = (twos & 0x33333333) + (twos >> 2 & 0x33333333);
  const Word running = ((fours + (fours >> 4)) & 0x0F0F0F0F) * 0x01010101;
  Word rank = (word >> 5) * (running >> 24) >> 27;

  // The top bit of a byte survives this subtraction if the chosen bit lies beyond that byte.
  const Word passed = ((rank * 0x01010101 | 0x80808080) - running) & 0x80808080;
  Word place = (passed >> 4) * 0x01010101 >> 24;
  rank -= running << 8 >> place & 0xFF;
  const Word in_four = fours >> place & 15;
  place = select(rank >= in_four, place + 4, place);
  rank = minimum(rank, rank - in_four);
  const Word in_two = twos >> place & 3;
  place = select(rank >= in_two, place + 2, place);
  rank = minimum(rank, rank - in_two);
  return select(rank >= (bits >> place & 1), place + 1, place);
}

/// A bit for each action that a search may try, of the first 32. A model that lists none gets all.
template <class Word, class Model>
TWINBENCH_INLINE Word legal_actions(const Model& model, const StateOf<Model, Word>& state) {
  if constexpr (ListsActions<Model>) {
    const Word all = words<Word>(~0U >> (32 - model.actions));
    const Word listed = model.legal_actions(state) & all;
    return select(listed == 0, all, listed);
  } else {
    return ~Word{};
  }
}

/// Whether the action's observation is only noise.
template <class Model>
TWINBENCH_INLINE bool is_blind([[maybe_unused]] const Model& model,
                               [[maybe_unused]] std::uint32_t action) {
  if constexpr (requires { model.blind_actions; }) {
    return action < 32 && (model.blind_actions >> action & 1) != 0;
  } else {
    return false;
  }
}

/// An observation as POMCP takes it: 0 if it is only noise.
template <class Word, class Model>
TWINBENCH_INLINE Word evidence(const Model& model, Word action, Word observation) {
  if constexpr (requires { model.blind_actions; }) {
    const Word bit = select(action < 32, words<Word>(1) << (action & 31), Word{});
    return select((bit & words<Word>(model.blind_actions)) != 0, Word{}, observation);
  } else {
    return observation;
  }
}

/// The weight of the next step's reward. Adding and subtracting changes only one below 2^-35, and
/// keeps it from becoming subnormal, and so slow.
TWINBENCH_INLINE float next_weight(float weight, float discount) {
  return weight * discount + 0x1p-60F - 0x1p-60F;
}

/// A discount as the decimal that it was rounded from, if seven places give it back. Over thousands
/// of steps the difference would show in a return's fifth digit.
TWINBENCH_INLINE double exact_discount(float discount) {
  constexpr double places = 1e7;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative
  const double decimal = static_cast<std::int32_t>(discount * places + 0.5) / places;
  return static_cast<float>(decimal) == discount ? decimal : discount;
}

}  // namespace twinbench::pomdp::detail
