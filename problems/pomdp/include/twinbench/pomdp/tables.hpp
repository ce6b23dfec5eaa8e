// Running a `SparseModel`: each distribution becomes an integer alias table (Walker, 1977), so a
// step costs the same however many entries its rows have.
#pragma once

#include <twinbench/pomdp/model.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace twinbench::pomdp {

struct SparseModel;

/// A model that points into the words of a `Tables`. docs/pomdp.md gives their layout.
struct TableModel {
  static constexpr std::uint32_t start_row = 3;
  static constexpr std::uint32_t first_row = 4;
  static constexpr std::uint32_t final_bit = 1U << 31;

  template <class Word>
  struct State {
    Word index;
  };

  template <class Word>
  TWINBENCH_INLINE State<Word> start(Random<Word>& random) const {
    return {lookup(tables + 1, draw(words<Word>(tables[start_row]), random())) & ~final_bit};
  }

  template <class Word>
  TWINBENCH_INLINE Outcome<Word> step(State<Word>& state, Word action, Random<Word>& random) const {
    const auto width = static_cast<std::uint32_t>(actions);
    const Word moved = draw(lookup(tables + first_row, state.index * width + action), random());
    const Word arrival = lookup(tables + 1, moved);
    state.index = arrival & ~final_bit;
    const Word seen =
        draw(lookup(tables + first_row, (state.index + states) * width + action), random());
    Word reward = lookup(tables + 2, moved);
    if (rewards_are_listed) {
      reward = lookup(tables, (reward >> 1) + (reward & 1) * lookup(tables + 2, seen));
    }
    return {lookup(tables + 1, seen), cast_bits<RealOf<Word>>(reward), arrival >= final_bit};
  }

  /// The best action if the state were in view.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word rollout_action(const State<Word>& state,
                                                     Word /*word*/) const {
    return lookup(tables + advice, state.index);
  }

  /// What that earns.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE RealOf<Word> leaf_value(const State<Word>& state) const {
    return cast_bits<RealOf<Word>>(lookup(tables + advice + states, state.index));
  }

  /// The exact belief at the start, as a weight for each state.
  [[nodiscard]] TWINBENCH_INLINE const float* start_weights() const {
    return reinterpret_cast<const float*>(tables + laws);
  }

  /// A state's weight after a step that did not end the episode, given the weights `before`, over
  /// `scale`. Only a state that can show the observation costs more than a look.
  [[nodiscard]] TWINBENCH_INLINE float weight_after(const float* before, float scale,
                                                    std::uint32_t state, std::uint32_t action,
                                                    std::uint32_t observation,
                                                    bool ignores_it) const {
    const std::uint32_t* row = tables + laws + states + (std::size_t{action} * states + state) * 2;
    float chance = 1;
    if (!ignores_it && (action >= 32 || (blind_actions >> action & 1) == 0)) {
      const std::uint32_t* pair = tables + row[0];
      for (std::uint32_t left = (row[1] - row[0]) / 2; left > 1; left -= left / 2) {
        pair += pair[left & ~1U] <= observation ? left & ~1U : 0;
      }
      chance = pair[0] == observation ? cast_bits<float>(pair[1]) : 0;
    }
    float sum = 0;
    for (std::uint32_t at = row[1]; chance > 0 && at < row[2]; at += 2) {
      sum += before[tables[at]] * cast_bits<float>(tables[at + 1]);
    }
    const float weight = sum / scale * chance;
    return weight > 0x1p-100F ? weight : 0;  // a subnormal one would be slow
  }

  const std::uint32_t* tables;  ///< on the device that runs the model
  std::uint32_t states;
  int actions;
  int observations;
  float discount;
  std::uint32_t blind_actions;
  bool rewards_are_listed;  ///< because some depend on the observation
  /// Where the start's weights begin. For each action and state, two places follow: of its
  /// observations, and of the states that lead to it. Both list pairs of an index and a chance.
  std::uint32_t laws;
  std::uint32_t advice;  ///< where each state's action begins, and its value follows those

 private:
  /// Where the slot that `word` draws from `row` begins. The low bits of the word pick a slot, and
  /// the others decide between it and its alias.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word draw(Word row, Word word) const {
    const Word mask = (words<Word>(1) << (row & 31)) - 1;
    const Word split = lookup(tables, ((row >> 5) + (word & mask)) * 3);
    return ((row >> 5) + (select((word | mask) < split, word, split) & mask)) * 3;
  }
};

/// Owns the words of a `TableModel`. Probabilities become multiples of 2^-32, and rewards floats.
class Tables {
 public:
  /// Throws `std::invalid_argument` for a model that is not valid, or is too large.
  /// POMCP's knowledge is worked out for each of `discounts`, or else for the model's own.
  explicit Tables(const SparseModel& model, std::vector<double> discounts = {});

  [[nodiscard]] std::span<const std::uint32_t> words() const { return words_; }

  /// For the CPU, with the discount at that place. It is valid while this object is.
  [[nodiscard]] TableModel model(std::size_t discount = 0) const {
    return model_at(words_.data(), discount);
  }

  /// For a copy of `words()`, such as one on the GPU.
  [[nodiscard]] TableModel model_at(const std::uint32_t* copy, std::size_t discount = 0) const {
    TableModel result = model_;
    result.tables = copy;
    result.discount = static_cast<float>(discounts_.at(discount));
    result.advice += static_cast<std::uint32_t>(2 * discount * result.states);
    return result;
  }

 private:
  std::vector<std::uint32_t> words_;
  std::vector<double> discounts_;
  TableModel model_{};
};

}  // namespace twinbench::pomdp
