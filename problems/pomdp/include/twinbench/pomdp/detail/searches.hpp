// POMCP's simulations, for one player in each lane. Trees are walked lane by lane; the model and
// the random words serve all lanes at once.
#pragma once

#include <twinbench/pomdp/detail/player.hpp>

namespace twinbench::pomdp::detail {

/// One move's searches, for the players in the set `lanes`, which all play the same job.
template <class Model, class Word>
class Searches {
 public:
  TWINBENCH_INLINE Searches(const Job<Model>& job, const PomcpCall& call,
                            Player<Model, Word>* players, std::uint32_t lanes)
      : model_(job.model), search_(job.search), call_(call), players_(players), lanes_(lanes) {
    for (const int lane : EachLane<Word>{lanes}) {
      set_lane(episode_, lane, players[lane].episode);
      set_lane(move_, lane, players[lane].move);
      set_lane(depth_, lane,
               minimum<std::uint32_t>(search_.depth, call.batch.horizon - players[lane].move));
      players[lane].tree.clear();
    }
  }

  TWINBENCH_INLINE void run() const {
    Packed states;
    if constexpr (width<Word> > 1) {
      // Idle lanes step too, so they need a valid state.
      Random<Word> random(0, counter(call_.stream, Purpose::first_belief, episode_));
      states = Packed::of(model_.start(random));
    }
    for (int simulation = 0; simulation < search_.simulations; ++simulation) {
      for (const int lane : EachLane<Word>{lanes_}) {
        states.load(lane, players_[lane].next_particle());
      }
      const Word position = words<Word>(simulation_position(simulation));
      const Word steps_left = descend(states, position);
      const RealOf<Word> value = roll_out(states.state(), steps_left, position);
      for (const int lane : EachLane<Word>{lanes_}) {
        players_[lane].tree.back_up(get_lane(value, lane), model_.discount);
      }
    }
  }

 private:
  using Packed = PackedState<Model, Word>;

  [[nodiscard]] TWINBENCH_INLINE StepWords<Model, Word> supply_for(Purpose purpose,
                                                                   Word position) const {
    return {call_.stream.seed, counter(call_.stream, purpose, episode_, move_, position)};
  }

  /// Steps each lane until it leaves its tree, and returns how many more steps each may take.
  TWINBENCH_INLINE Word descend(Packed& states, Word position) const {
    StepWords<Model, Word> supply = supply_for(Purpose::tree, position);
    Word steps_left = depth_;
    std::uint32_t inside = lanes_;
    for (std::uint32_t level = 0; inside != 0; ++level) {
      const Word word = supply.advance(level);
      StateOf<Model, Word> state = states.state();
      const Word legal = legal_actions<Word>(model_, state);
      Word action{};
      for (const int lane : EachLane<Word>{inside}) {
        set_lane(action, lane,
                 players_[lane].tree.template choose<Word, ListsActions<Model>>(
                     model_.actions, get_lane(legal, lane), get_lane(word, lane),
                     search_.exploration, call_.root_logs));
      }
      Random<Word> random = supply.for_model();
      const Outcome<Word> outcome = model_.step(state, action, random);
      const Word seen = evidence(model_, action, outcome.observation);
      const MaskOf<Word> stepped = is_among<Word>(inside);
      states.take(stepped, Packed::of(state));
      steps_left = select(stepped, select(outcome.done, Word{}, steps_left - 1), steps_left);
      for (const int lane : EachLane<Word>{inside}) {
        const bool stays = players_[lane].tree.descend(get_lane(action, lane), get_lane(seen, lane),
                                                       get_lane(outcome.reward, lane),
                                                       get_lane(steps_left, lane) != 0);
        inside &= ~(static_cast<std::uint32_t>(!stays) << lane);
      }
    }
    return steps_left;
  }

  [[nodiscard]] TWINBENCH_INLINE RealOf<Word> roll_out(StateOf<Model, Word> state, Word steps_left,
                                                       Word position) const {
    StepWords<Model, Word> supply = supply_for(Purpose::rollout, position);
    const float discount = model_.discount;
    RealOf<Word> value{};
    float weight = 1;
    for (std::uint32_t step = 0; any(steps_left > step); ++step) {
      const Word action =
          rollout_action(model_, state, search_.rollout_action, supply.advance(step));
      Random<Word> random = supply.for_model();
      const Outcome<Word> outcome = model_.step(state, action, random);
      value = select(steps_left > step, value + weight * outcome.reward, value);
      steps_left = select(outcome.done, Word{}, steps_left);
      weight = next_weight(weight, discount);
    }
    return value;
  }

  Word episode_{};
  Word move_{};
  Word depth_{};  // 0 in idle lanes
  const Model& model_;
  Search search_;
  const PomcpCall& call_;
  Player<Model, Word>* players_;
  std::uint32_t lanes_;
};

}  // namespace twinbench::pomdp::detail
