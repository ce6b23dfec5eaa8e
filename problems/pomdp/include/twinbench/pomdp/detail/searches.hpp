// POMCP's simulations one at a time, for one player in each lane. Trees are walked lane by lane;
// the model and the random words serve all lanes at once.
#pragma once

#include <twinbench/pomdp/detail/player.hpp>

namespace twinbench::pomdp::detail {

/// One move's searches, for the players in the set `lanes`. They all play the same job, and have
/// made as many simulations.
template <class Model, class Word>
class Searches {
 public:
  TWINBENCH_INLINE Searches(const Job<Model>& job, const PomcpCall& call,
                            Player<Model, Word>* players, std::uint32_t lanes)
      : model_(job.model),
        known_(job.model, job.search),
        exploration_(job.search.exploration),
        call_(call),
        players_(players),
        lanes_(lanes) {
    if constexpr (width<Word> > 1) {
      // Idle lanes step too, so they need a valid state.
      Random<Word> random(0, counter(call.stream, Purpose::first_belief, episode_));
      root_.states = PackedState<Model, Word>::of(model_.start(random));
      root_.summaries = PackedSummary<Model, Word>::of(SummaryOf<Model, Word>{});
    }
    Word moves_left{};
    for (const int lane : EachLane<Word>{lanes}) {
      Player<Model, Word>& player = players[lane];
      set_lane(episode_, lane, player.episode);
      set_lane(move_, lane, player.move);
      set_lane(moves_left, lane, call.batch.horizon - player.move);
      set_lane(sizes_, lane, player.belief.size());
      set_lane(turn_, lane, player.simulated % player.belief.size());
      root_.summaries.load(lane, player.summary.parts);
      first_ = player.simulated;
      if (first_ == 0) {
        player.tree.clear();
      }
    }
    root_.steps_left = minimum(moves_left, words<Word>(job.search.depth));
    root_.goes_on = root_.steps_left < moves_left;
  }

  /// Goes on until `end` simulations have been made. The particles take turns, which has less
  /// variance than drawing them, and is as fair, since they are in no order.
  TWINBENCH_INLINE void run(std::uint32_t end) {
    for (std::uint32_t simulation = first_; simulation < end; ++simulation) {
      Descent<Model, Word> descent = root_;
      for (const int lane : EachLane<Word>{lanes_}) {
        descent.states.load(lane, players_[lane].belief.particles() +
                                      std::size_t{get_lane(turn_, lane)} * state_words<Model>);
      }
      turn_ = select(turn_ + 1 == sizes_, Word{}, turn_ + 1);
      const Word position = simulation_position(words<Word>(simulation));
      descend(descent, supply_for(Purpose::tree, position));
      const RealOf<Word> value = descent.roll_out(known_, supply_for(Purpose::rollout, position));
      for (const int lane : EachLane<Word>{lanes_}) {
        players_[lane].tree.back_up(get_lane(value, lane), model_.discount);
      }
    }
    for (const int lane : EachLane<Word>{lanes_}) {
      players_[lane].simulated = end;
    }
  }

 private:
  [[nodiscard]] TWINBENCH_INLINE StepWords<Model, Word> supply_for(Purpose purpose,
                                                                   Word position) const {
    return {call_.stream.seed, counter(call_.stream, purpose, episode_, move_, position)};
  }

  /// Steps each lane until it leaves its tree.
  TWINBENCH_INLINE void descend(Descent<Model, Word>& descent,
                                StepWords<Model, Word> supply) const {
    std::uint32_t inside = lanes_;
    for (std::uint32_t level = 0; inside != 0; ++level) {
      const Word word = supply.advance(level);
      const Word allowed = descent.allowed(known_);
      Word action{};
      for (const int lane : EachLane<Word>{inside}) {
        set_lane(action, lane,
                 players_[lane].tree.template choose<Word, Listed<Model>>(
                     model_.actions, get_lane(allowed, lane), get_lane(word, lane), exploration_,
                     call_.root_logs));
      }
      const Outcome<Word> outcome =
          descent.step(model_, known_, inside, action, supply.for_model());
      for (const int lane : EachLane<Word>{inside}) {
        const bool stays = players_[lane].tree.descend(
            get_lane(action, lane), get_lane(outcome.observation, lane),
            get_lane(outcome.reward, lane), get_lane(descent.steps_left, lane) != 0);
        inside &= ~(static_cast<std::uint32_t>(!stays) << lane);
      }
    }
  }

  Descent<Model, Word> root_{};  // with no steps left in idle lanes
  Word episode_{};
  Word move_{};
  Word sizes_{};  // of the beliefs
  Word turn_{};
  const Model& model_;
  Knowledge<Model, Word> known_;
  float exploration_;
  const PomcpCall& call_;
  Player<Model, Word>* players_;
  std::uint32_t lanes_;
  std::uint32_t first_ = 0;
};

}  // namespace twinbench::pomdp::detail
