// What a search makes of a model's optional knowledge, and its simulations beyond the tree.
#pragma once

#include <twinbench/pomdp/batch.hpp>
#include <twinbench/pomdp/detail/draws.hpp>
#include <twinbench/pomdp/detail/each_lane.hpp>

namespace twinbench::pomdp::detail {

template <class Model, class Word>
constexpr auto blank_summary() {
  if constexpr (requires { typename Model::template Summary<Word>; }) {
    return typename Model::template Summary<Word>{};
  } else if constexpr (requires { typename Model::Summary; }) {
    return typename Model::Summary{};
  } else {
    return Word{};
  }
}

/// A model without one has a word that nothing reads.
template <class Model, class Word = std::uint32_t>
using SummaryOf = decltype(blank_summary<Model, Word>());

template <class Model, class Word = std::uint32_t>
using PackedSummary = Packed<SummaryOf<Model, Word>, Word>;

template <class Model>
concept Summarises = !std::is_same_v<SummaryOf<Model>, std::uint32_t>;

// Each member has a form with the summary, and one without.
template <class Model, class... Summary>
concept PrefersWith =
    requires(const Model& model, const StateOf<Model>& state, const Summary&... summary) {
      model.preferred_actions(state, summary...);
    };
template <class Model, class... Summary>
concept ChoosesWith =
    requires(const Model& model, const StateOf<Model>& state, const Summary&... summary) {
      model.rollout_action(state, summary..., 0U);
    };
template <class Model, class... Summary>
concept ValuesWith = requires(const Model& model, const StateOf<Model>& state,
                              const Summary&... summary) { model.leaf_value(state, summary...); };

template <class Model>
concept PrefersActions = PrefersWith<Model> || PrefersWith<Model, SummaryOf<Model>>;
template <class Model>
concept ChoosesActions = ChoosesWith<Model> || ChoosesWith<Model, SummaryOf<Model>>;
template <class Model>
concept ValuesLeaves = ValuesWith<Model> || ValuesWith<Model, SummaryOf<Model>>;

template <class Model>
concept HasKnowledge = PrefersActions<Model> || ChoosesActions<Model> || ValuesLeaves<Model>;

/// Whether the actions that a node may try are a set of bits.
template <class Model>
concept Listed = ListsActions<Model> || PrefersActions<Model>;

/// A model and a search's way of using it. It must not outlive the model.
template <class Model, class Word>
class Knowledge {
 public:
  using State = StateOf<Model, Word>;
  using Summary = SummaryOf<Model, Word>;

  TWINBENCH_INLINE Knowledge(const Model& model, const Search& search)
      : model_(model),
        fixed_action_(search.rollout_action),
        informed_(search.informed && search.rollout_action < 0) {}

  [[nodiscard]] TWINBENCH_INLINE bool is_informed() const {
    return HasKnowledge<Model> && informed_;
  }

  TWINBENCH_INLINE void remember([[maybe_unused]] Summary& summary,
                                 [[maybe_unused]] const State& state, [[maybe_unused]] Word action,
                                 [[maybe_unused]] Word observation) const {
    if constexpr (Summarises<Model>) {
      if (is_informed()) {
        model_.remember(summary, state, action, observation);
      }
    }
  }

  /// A bit for each action that may be tried, of the first 32.
  [[nodiscard]] TWINBENCH_INLINE Word allowed(const State& state,
                                              [[maybe_unused]] const Summary& summary) const {
    Word legal = legal_actions<Word>(model_, state);
    if constexpr (PrefersActions<Model>) {
      legal &= ~0U >> (32 - model_.actions);
      if (is_informed()) {
        Word preferred = legal;
        if constexpr (PrefersWith<Model>) {
          preferred &= model_.preferred_actions(state);
        } else {
          preferred &= model_.preferred_actions(state, summary);
        }
        legal = select(preferred == 0, legal, preferred);
      }
    }
    return legal;
  }

  /// The action beyond the tree.
  [[nodiscard]] TWINBENCH_INLINE Word choose(const State& state, const Summary& summary,
                                             Word word) const {
    if (fixed_action_ >= 0) {
      return words<Word>(static_cast<std::uint32_t>(fixed_action_));
    }
    if (is_informed()) {
      // An action that the model lacks would be looked up outside its tables.
      [[maybe_unused]] const Word last =
          words<Word>(static_cast<std::uint32_t>(model_.actions) - 1);
      if constexpr (ChoosesWith<Model>) {
        return minimum(Word{} + model_.rollout_action(state, word), last);
      } else if constexpr (ChoosesActions<Model>) {
        return minimum(Word{} + model_.rollout_action(state, summary, word), last);
      } else if constexpr (PrefersActions<Model>) {
        return random_bit(allowed(state, summary), word);
      }
    }
    if constexpr (ListsActions<Model>) {
      return random_bit(legal_actions<Word>(model_, state), word);
    } else {
      return multiply_wide(word, static_cast<std::uint32_t>(model_.actions)).high;
    }
  }

  [[nodiscard]] TWINBENCH_INLINE RealOf<Word> leaf_value(
      [[maybe_unused]] const State& state, [[maybe_unused]] const Summary& summary) const {
    if constexpr (ValuesWith<Model>) {
      return model_.leaf_value(state);
    } else if constexpr (ValuesLeaves<Model>) {
      return model_.leaf_value(state, summary);
    } else {
      return RealOf<Word>{};
    }
  }

  /// What `steps_left` more steps earn. Where the episode `goes_on` after them, that includes the
  /// value of the leaf.
  [[nodiscard]] TWINBENCH_INLINE RealOf<Word> roll_out(const State& state, const Summary& summary,
                                                       Word steps_left, MaskOf<Word> goes_on,
                                                       const StepWords<Model, Word>& supply) const {
    // Each loop is compiled for its own case, and so keeps its values in registers.
    Knowledge known = *this;
    if (is_informed()) {
      known.informed_ = true;
      known.fixed_action_ = -1;
      return known.take_steps(state, summary, steps_left, goes_on, supply);
    }
    known.informed_ = false;
    return known.take_steps(state, summary, steps_left, goes_on, supply);
  }

 private:
  [[nodiscard]] TWINBENCH_INLINE RealOf<Word> take_steps(State state, Summary summary,
                                                         Word steps_left, MaskOf<Word> goes_on,
                                                         StepWords<Model, Word> supply) const {
    const bool values_leaves = ValuesLeaves<Model> && is_informed();
    const float discount = model_.discount;
    RealOf<Word> value{};
    float weight = 1;
    for (std::uint32_t step = 0;; ++step) {
      if (const MaskOf<Word> is_leaf = goes_on && steps_left == step;
          values_leaves && any(is_leaf)) {
        value = select(is_leaf, value + weight * leaf_value(state, summary), value);
      }
      if (!any(steps_left > step)) {
        return value;
      }
      const Word action = choose(state, summary, supply.advance(step));
      Random<Word> random = supply.for_model();
      const Outcome<Word> outcome = model_.step(state, action, random);
      remember(summary, state, action, evidence(model_, action, outcome.observation));
      value = select(steps_left > step, value + weight * outcome.reward, value);
      steps_left = select(outcome.done, Word{}, steps_left);
      weight = next_weight(weight, discount);
    }
  }

  const Model& model_;
  int fixed_action_;
  bool informed_;
};

/// A simulation in each lane, on its way down a tree.
template <class Model, class Word>
struct Descent {
  PackedState<Model, Word> states;
  PackedSummary<Model, Word> summaries;
  Word steps_left;
  MaskOf<Word> goes_on;  ///< the episode has not ended, and its horizon lies beyond those steps

  [[nodiscard]] TWINBENCH_INLINE Word allowed(const Knowledge<Model, Word>& known) const {
    return known.allowed(states.state(), summaries.state());
  }

  /// Steps the set of lanes `inside`. The outcome's observation is its `evidence`.
  TWINBENCH_INLINE Outcome<Word> step(const Model& model, const Knowledge<Model, Word>& known,
                                      std::uint32_t inside, Word action, Random<Word> random) {
    const MaskOf<Word> stepped = is_among<Word>(inside);
    StateOf<Model, Word> state = states.state();
    Outcome<Word> outcome = model.step(state, action, random);
    outcome.observation = evidence(model, action, outcome.observation);
    states.take(stepped, PackedState<Model, Word>::of(state));
    if (known.is_informed()) {
      SummaryOf<Model, Word> summary = summaries.state();
      known.remember(summary, state, action, outcome.observation);
      summaries.take(stepped, PackedSummary<Model, Word>::of(summary));
      goes_on = goes_on && !(stepped && outcome.done);
    }
    steps_left = select(stepped, select(outcome.done, Word{}, steps_left - 1), steps_left);
    return outcome;
  }

  [[nodiscard]] TWINBENCH_INLINE RealOf<Word> roll_out(const Knowledge<Model, Word>& known,
                                                       const StepWords<Model, Word>& supply) const {
    return known.roll_out(states.state(), summaries.state(), steps_left, goes_on, supply);
  }
};

}  // namespace twinbench::pomdp::detail
