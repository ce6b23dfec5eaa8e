// The tiger problem of Kaelbling, Littman and Cassandra, "Planning and acting in partially
// observable stochastic domains" (1998).
#pragma once

#include <twinbench/pomdp/model.hpp>

namespace twinbench::pomdp {

struct TigerParameters {
  double accuracy = 0.85;  ///< the chance that listening names the tiger's side
  double listen_reward = -1;
  double tiger_reward = -100;
  double escape_reward = 10;
  double discount = 0.95;
};

/// Opening a door puts the tiger behind either with equal chance, and what is heard then is noise.
class Tiger {
 public:
  static constexpr std::uint32_t listen = 0;
  static constexpr std::uint32_t open_left = 1;
  static constexpr std::uint32_t open_right = 2;
  static constexpr int actions = 3;
  static constexpr int observations = 2;  ///< the side that is heard: left, then right
  static constexpr std::uint32_t blind_actions = 1U << open_left | 1U << open_right;
  static constexpr int words_per_step = 1;

  template <class Word>
  struct State {
    Word side;
  };

  /// How many more times the tiger has been heard on the left than on the right, modulo 2^32, since
  /// a door was last opened.
  template <class Word>
  struct Summary {
    Word lead;
  };

  /// Throws `std::invalid_argument` for a parameter out of range.
  explicit Tiger(const TigerParameters& parameters = {});

  template <class Word>
  TWINBENCH_INLINE State<Word> start(Random<Word>& random) const {
    return {random() & 1};
  }

  template <class Word>
  TWINBENCH_INLINE Outcome<Word> step(State<Word>& state, Word action, Random<Word>& random) const {
    const Word word = random();
    const Word heard = select(happens(word, accuracy_.threshold), state.side, state.side ^ 1);
    const RealOf<Word> behind_door = select(
        action == state.side + open_left, reals<Word>(tiger_reward_), reals<Word>(escape_reward_));
    state.side = select(action == listen, state.side, word & 1);
    return {.observation = select(action == listen, heard, word >> 31),
            .reward = select(action == listen, reals<Word>(listen_reward_), behind_door)};
  }

  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE RealOf<Word> likelihood(const State<Word>& state, Word /*action*/,
                                                         Word observation) const {
    const float right = static_cast<float>(accuracy_.threshold) * 0x1p-31F;
    return select(observation == state.side, reals<Word>(right), reals<Word>(1 - right));
  }

  template <class Word>
  TWINBENCH_INLINE static void remember(Summary<Word>& summary, const State<Word>& /*state*/,
                                        Word action, Word observation) {
    summary.lead = select(action == listen, summary.lead + 1 - 2 * observation, Word{});
  }

  /// Listening, and the safer door once the sounds come within one of making it worth opening.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word preferred_actions(const State<Word>& /*state*/,
                                                        const Summary<Word>& summary) const {
    const Word both = words<Word>(1U << open_left | 1U << open_right);
    const Word doors = select(summary.lead == 0, both, words<Word>(1) << safer_door(summary));
    return select(size_of(summary) + 1 >= enough_lead_, doors, Word{}) | 1U << listen;
  }

  /// Listens until one side leads by enough.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word rollout_action(const State<Word>& /*state*/,
                                                     const Summary<Word>& summary,
                                                     Word /*word*/) const {
    return select(size_of(summary) >= enough_lead_, safer_door(summary), words<Word>(listen));
  }

  float discount;

 private:
  template <class Word>
  TWINBENCH_INLINE static Word size_of(const Summary<Word>& summary) {
    return minimum(summary.lead, 0 - summary.lead);
  }

  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word safer_door(const Summary<Word>& summary) const {
    return open_right - (summary.lead >> 31 ^ misleads_);
  }

  Chance accuracy_;
  float listen_reward_;
  float tiger_reward_;
  float escape_reward_;
  std::uint32_t enough_lead_;
  std::uint32_t misleads_;  // 1 if what is heard speaks for the worse door
};

}  // namespace twinbench::pomdp
