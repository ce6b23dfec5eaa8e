// RockSample, from Smith and Simmons, "Heuristic search value iteration for POMDPs" (2004).
#pragma once

#include <twinbench/pomdp/model.hpp>

#include <vector>

namespace twinbench::pomdp {

/// x grows eastward and y northward, from 0.
struct Cell {
  int x = 0;
  int y = 0;

  bool operator==(const Cell&) const = default;
};

/// By default RockSample(7,8).
struct RockSampleParameters {
  int size = 7;
  Cell start{0, 3};
  std::vector<Cell> rocks{{2, 0}, {0, 1}, {3, 1}, {6, 3}, {2, 4}, {3, 4}, {5, 5}, {1, 6}};
  double good_probability = 0.5;
  double half_efficiency_distance = 20;  ///< where a check is right three times in four
  double good_reward = 10;
  double bad_reward = -10;
  double exit_reward = 10;
  double penalty = 100;  ///< the cost of walking into a wall, or of sampling bare ground
  double discount = 0.95;
};

/// RockSample(11,11).
RockSampleParameters rocksample_11_11();

/// A RockSample(15,15). The papers each draw their own layout, so its returns are not theirs.
RockSampleParameters rocksample_15_15();

class RockSample {
 public:
  static constexpr int max_size = 15;
  static constexpr int max_rocks = 27;

  static constexpr std::uint32_t north = 0;
  static constexpr std::uint32_t east = 1;
  static constexpr std::uint32_t south = 2;
  static constexpr std::uint32_t west = 3;
  static constexpr std::uint32_t sample = 4;
  static constexpr std::uint32_t first_check = 5;  ///< and one more for each later rock

  static constexpr std::uint32_t nothing = 0;
  static constexpr std::uint32_t looks_good = 1;
  static constexpr std::uint32_t looks_bad = 2;
  static constexpr int observations = 3;
  static constexpr int words_per_step = 1;

  /// In a set of rocks, each has the bit of the action that checks it.
  template <class Word>
  struct State {
    Word cell;  ///< column + 16 y, where the columns are x moved so that the exit is in the last
    Word good;
    Word uncollected;
  };

  /// The rocks with more good readings than bad, those with more bad, and those where two more
  /// agree or one was taken on the spot.
  template <class Word>
  struct Summary {
    Word good;
    Word bad;
    Word sure;
  };

  /// The rocks are independent, whatever has been seen.
  struct Belief {
    State<std::uint32_t> known;
    double good[32];  ///< by the action that checks it
    Chance chances[32];
  };

  /// Throws `std::invalid_argument` for a parameter out of range, or two rocks in one cell.
  explicit RockSample(const RockSampleParameters& parameters = {});

  template <class Word>
  TWINBENCH_INLINE State<Word> start(Random<Word>& random) const {
    Word good{};
    for (int check = first_check; check < actions; ++check) {
      good |= select(random.chance(good_), words<Word>(1U << check), Word{});
    }
    return {words<Word>(start_), good, words<Word>(rocks_)};
  }

  template <class Word>
  TWINBENCH_INLINE Outcome<Word> step(State<Word>& state, Word action, Random<Word>& random) const {
    const Word chosen = words<Word>(1) << action;
    const Word observation = observe(state, action, chosen, random());
    const Word here = lookup(cells_, state.cell);

    // A byte for each move, to be added modulo 256: +16, +1, -16 and -1.
    constexpr std::uint32_t strides = 0xFFF00110;
    const Word stride = words<Word>(strides) >> (action * 8 & 31);
    state.cell = select((chosen & here & moves) != 0, (state.cell + stride) & 0xFF, state.cell);
    const MaskOf<Word> left = (~state.cell & exit_column) == 0;

    const Word taken = select(action == sample, here, Word{});
    RealOf<Word> reward = select(left, reals<Word>(exit_reward_), RealOf<Word>{});
    reward = select(action == sample, reals<Word>(bad_reward_), reward);
    reward = select((taken & state.good) != 0, reals<Word>(good_reward_), reward);
    reward = select((chosen & ~here & local_actions) != 0, reals<Word>(blocked_reward_), reward);
    state.good &= ~taken;
    state.uncollected &= ~taken;
    return {observation, reward, left};
  }

  /// Leaves out walls, bare ground and collected rocks.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word legal_actions(const State<Word>& state) const {
    const Word here = lookup(cells_, state.cell);
    return select((here & state.uncollected) != 0, here & local_actions, here & moves) |
           state.uncollected;
  }

  [[nodiscard]] TWINBENCH_INLINE Belief prior() const {
    Belief belief{{start_, 0, rocks_}, {}, {}};
    for (int check = first_check; check < actions; ++check) {
      belief.good[check] = good_.threshold * 0x1p-31;
      belief.chances[check] = good_;
    }
    return belief;
  }

  TWINBENCH_INLINE void update(Belief& belief, std::uint32_t action,
                               std::uint32_t observation) const {
    if (action >= first_check) {
      const double right = sensor_at(belief.known.cell, action) * 0x1p-31;
      const double if_good = observation == looks_good ? right : 1 - right;
      const double mass = belief.good[action] * if_good;
      const double total = mass + (1 - belief.good[action]) * (1 - if_good);
      belief.good[action] = total > 0 ? mass / total : if_good;
      belief.chances[action] = belief.good[action];
    } else {
      Random<> unused(0, {}, {}, 1);
      step(belief.known, action, unused);
    }
  }

  template <class Word>
  TWINBENCH_INLINE State<Word> draw(const Belief& belief, Random<Word>& random) const {
    Word good{};
    for (int check = first_check; check < actions; ++check) {
      good |= select(random.chance(belief.chances[check]), words<Word>(1U << check), Word{});
    }
    return {words<Word>(belief.known.cell), good & belief.known.uncollected,
            words<Word>(belief.known.uncollected)};
  }

  template <class Word>
  TWINBENCH_INLINE void remember(Summary<Word>& summary, const State<Word>& state, Word action,
                                 Word observation) const {
    const Word rock = words<Word>(1) << action;
    const Word good = select(observation == looks_good, rock, Word{});
    const Word bad = select(observation == looks_bad, rock, Word{});
    const Word exact = (good | bad) & lookup(cells_, state.cell);
    summary.sure |= (good & summary.good) | (bad & summary.bad) | exact;
    summary = {(summary.good & ~bad) | (good & (exact | ~summary.bad)),
               (summary.bad & ~good) | (bad & (exact | ~summary.good)), summary.sure};
  }

  /// Sampling a rock that reads good, checking the tour's next rock while it is in doubt, and
  /// moving toward that, toward the one after it, or east. A wider choice plays worse, since the
  /// returns of actions that are nearly as good differ by less than their noise.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word preferred_actions(const State<Word>& state,
                                                        const Summary<Word>& summary) const {
    const Word wanted = state.uncollected & ~summary.bad;
    const Word here = lookup(cells_, state.cell) & wanted;
    const Word first = next_rock(wanted, here);
    const Word both = first | next_rock(wanted & ~first, Word{});
    Word preferred =
        select(can_read(state.cell, first), first & ~summary.sure, Word{}) | 1U << east;
    TWINBENCH_UNROLL
    for (std::uint32_t move = north; move < sample; ++move) {
      preferred |= select(lies_beyond(move, state.cell, both), words<Word>(1U << move), Word{});
    }
    return select((here & summary.good) != 0, (here & ~summary.sure) | 1U << sample, preferred) &
           trusted_;
  }

  /// Follows the tour. It checks the next rock, goes there if that reads good, and samples it.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word rollout_action(const State<Word>& state,
                                                     const Summary<Word>& summary,
                                                     Word /*word*/) const {
    const Word wanted = state.uncollected & ~summary.bad & trusted_;
    const Word next = next_rock(wanted, lookup(cells_, state.cell) & wanted);
    Word action = words<Word>(sample);
    TWINBENCH_UNROLL
    for (std::uint32_t move = north; move < sample; ++move) {
      action = select(lies_beyond(move, state.cell, next), words<Word>(move), action);
    }
    action =
        select((next & summary.good) == 0 && can_read(state.cell, next), check_of(next), action);
    return select(next == 0, words<Word>(east), action);
  }

  int actions;
  float discount;

 private:
  static constexpr std::uint32_t exit_column = max_size;
  static constexpr std::uint32_t moves = (1U << sample) - 1;
  static constexpr std::uint32_t local_actions = (1U << first_check) - 1;

  template <class Word>
  TWINBENCH_INLINE static Word distance(Word first, Word second) {
    return maximum(first, second) - minimum(first, second);
  }

  /// The rock that is `here`, or else the first of `rocks` in the tour.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word next_rock(Word rocks, Word here) const {
    TWINBENCH_UNROLL
    for (const std::uint32_t earlier : tour_) {
      rocks = select((rocks & earlier) != 0, rocks & earlier, rocks);
    }
    return select(here != 0, here, rocks);
  }

  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE MaskOf<Word> lies_beyond(std::uint32_t move, Word cell,
                                                          Word rocks) const {
    return (lookup(beyond_[move], move % 2 == 0 ? cell >> 4 : cell & 15) & rocks) != 0;
  }

  /// The place of a lone bit is the exponent of its float.
  template <class Word>
  TWINBENCH_INLINE static Word check_of(Word rock) {
    return ((cast_bits<Word>(convert<RealOf<Word>>(cast_bits<BitsOf<RealOf<Word>>>(rock))) >> 23) +
            1) &
           31;
  }

  /// Whether it is near enough for one reading to be believed.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE MaskOf<Word> can_read(Word cell, Word rock) const {
    constexpr Chance enough = 0.9;
    return sensor_at(cell, check_of(rock)) >= enough.threshold;
  }

  /// The threshold of a right check.
  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word sensor_at(Word cell, Word action) const {
    const Word rock = lookup(checked_cells_, action);
    return lookup(sensor_, distance(rock & 0x0F, cell & 0x0F) | distance(rock & 0xF0, cell & 0xF0));
  }

  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE Word observe(const State<Word>& state, Word action, Word chosen,
                                              Word word) const {
    const Word seems =
        select(happens(word, sensor_at(state.cell, action)), state.good, ~state.good);
    const Word look =
        select((seems & chosen) != 0, words<Word>(looks_good), words<Word>(looks_bad));
    return select(action >= first_check, look, words<Word>(nothing));
  }

  std::uint32_t start_;
  std::uint32_t rocks_ = 0;
  std::uint32_t trusted_ = 0;  // all ones, unless the rewards are so odd that the tour is no guide
  Chance good_;
  float good_reward_;
  float bad_reward_;
  float exit_reward_;
  float blocked_reward_;
  std::uint32_t cells_[256]{};         // the local actions that work there, and its rock
  std::uint32_t sensor_[256]{};        // the threshold of a right check, by |dx| + 16 |dy|
  std::uint32_t checked_cells_[32]{};  // by action
  std::uint32_t beyond_[4][16]{};      // the rocks in each move's direction, by row or column
  std::uint32_t
      tour_[5]{};  // for each binary digit of a place in the tour, from the first, the rocks with 0
};

}  // namespace twinbench::pomdp
