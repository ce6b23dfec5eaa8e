// One rollout in each lane: the inner loop of every rollout kernel.
#pragma once

#include <twinbench/pomdp/detail/draws.hpp>
#include <twinbench/pomdp/episodes.hpp>
#include <twinbench/pomdp/policy.hpp>

namespace twinbench::pomdp::detail {

/// A random or fixed policy. Nothing reads the observation, so the compiler leaves it out.
template <class Word>
class BlindAgent {
 public:
  TWINBENCH_INLINE BlindAgent(const Policy& policy, int actions)
      : first_(policy.action < 0 ? 0 : policy.action), choices_(policy.action < 0 ? actions : 1) {}

  [[nodiscard]] TWINBENCH_INLINE Word act(Word word) const {
    return multiply_wide(word, choices_).high + first_;
  }

  TWINBENCH_INLINE void observe(Word /*observation*/) {}

 private:
  std::uint32_t first_;
  std::uint32_t choices_;
};

template <class Word>
class GraphAgent {
 public:
  TWINBENCH_INLINE GraphAgent(const Policy& policy, int /*actions*/)
      : row_(words<Word>(policy.start * (policy.observations + 1))),
        graph_(policy.graph),
        observations_(policy.observations) {}

  [[nodiscard]] TWINBENCH_INLINE Word act(Word /*word*/) const { return lookup(graph_, row_); }

  TWINBENCH_INLINE void observe(Word observation) {
    const Word column = minimum(observation, words<Word>(observations_ - 1));
    row_ = lookup(graph_ + 1, row_ + column) * (observations_ + 1);
  }

 private:
  Word row_;
  const std::uint32_t* graph_;
  std::uint32_t observations_;
};

/// A long return is summed in spans of this many steps. Within one, a float keeps its digits.
inline constexpr int span_steps = 128;

/// The weight of the first reward of a span, from the discount itself.
TWINBENCH_INLINE float span_weight(float discount, int step) {
  double weight = 1;
  double power = exact_discount(discount);
  for (; step > 0; step /= 2, power *= power) {
    weight = step % 2 == 1 ? weight * power : weight;
    power = power < 0x1p-100 ? 0 : power;
  }
  return weight < 0x1p-84 ? 0 : static_cast<float>(weight);
}

/// Moves `part` into `whole`, and leaves in it what that addition lost (Knuth's two-sum).
template <class Real>
TWINBENCH_INLINE void carry_over(Real& whole, Real& part) {
  const Real sum = whole + part;
  const Real taken = sum - whole;
  part = (whole - (sum - taken)) + (part - taken);
  whole = sum;
}

template <class Word>
struct Played {
  RealOf<Word> total{};
  Word steps{};
};

/// An episode in each lane.
template <class Word, class Model, class Agent>
class Rollouts {
 public:
  TWINBENCH_INLINE Rollouts(const Model& model, Agent agent, RandomStream stream, Word episode)
      : state_(start(model, stream, episode)),
        supply_(stream.seed, counter(stream, Purpose::world, episode)),
        agent_(agent) {}

  TWINBENCH_INLINE void choose(int step) { action_ = agent_.act(supply_.advance(step)); }

  TWINBENCH_INLINE void take(const Model& model, int step, float weight) {
    Random<Word> random = supply_.for_model();
    const Outcome<Word> outcome = model.step(state_, action_, random);
    if constexpr (std::is_arithmetic_v<Word>) {
      played.total = select(live, played.total + weight * outcome.reward, played.total);
      played.steps = select(live, words<Word>(step + 1), played.steps);
    } else {  // the same bits without blends, which are slow in AVX2
      played.total += select(live, weight * outcome.reward, RealOf<Word>{});
      played.steps -= cast_bits<Word>(live);
    }
    live = live && !outcome.done;
    observation_ = outcome.observation;
  }

  TWINBENCH_INLINE void observe() { agent_.observe(observation_); }

  Played<Word> played;
  RealOf<Word> earlier{};  // the spans before this one
  MaskOf<Word> live = Word{} == 0;

 private:
  TWINBENCH_INLINE static StateOf<Model, Word> start(const Model& model, RandomStream stream,
                                                     Word episode) {
    Random<Word> random(stream.seed, counter(stream, Purpose::world_start, episode));
    return model.start(random);
  }

  StateOf<Model, Word> state_;
  StepWords<Model, Word> supply_;
  Agent agent_;
  Word action_{};
  Word observation_{};
};

/// Steps all the `Rollouts` from `first` to `last`, or until every lane of each has ended.
template <class Model, class... Each>
TWINBENCH_INLINE void play_span(const Model& model, int first, int last, float weight,
                                Each&... each) {
  // On the GPU, unrolling the steps that share a block of words removes a branch and many moves.
#ifdef __CUDA_ARCH__
  constexpr int group = block_steps;
#else
  constexpr int group = 1;
#endif
  for (int first_step = first;; first_step += group) {
    TWINBENCH_UNROLL
    for (int offset = 0; offset < group; ++offset) {
      const int step = first_step + offset;
      (each.choose(step), ...);
      (each.take(model, step, weight), ...);
      if (step == last || !any((each.live || ...))) {
        return;
      }
      (each.observe(), ...);
      weight = next_weight(weight, model.discount);
    }
  }
}

/// Plays them all to the horizon.
template <class Model, class... Each>
TWINBENCH_INLINE void play_side_by_side(const Model& model, int horizon, Each&... each) {
  float weight = 1;
  for (int span = 0;; ++span) {
    const int end = minimum((span + 1) * span_steps, horizon);
    play_span(model, span * span_steps, end - 1, weight, each...);
    if (end == horizon || !any((each.live || ...))) {
      ((each.played.total += each.earlier), ...);
      return;
    }
    (each.observe(), ...);
    (carry_over(each.earlier, each.played.total), ...);
    weight = span_weight(model.discount, end);
  }
}

template <class Word, class Model, class Agent>
TWINBENCH_INLINE Played<Word> play(const Model& model, Agent agent, int horizon,
                                   RandomStream stream, Word episode) {
  Rollouts rollouts(model, agent, stream, episode);
  play_side_by_side(model, horizon, rollouts);
  return rollouts.played;
}

TWINBENCH_INLINE Totals totals_of(float total, std::uint32_t steps) {
  const auto wide = static_cast<double>(total);
  return {wide, wide * wide, static_cast<double>(steps)};
}

/// Adds totals in order, as the leaves of a complete binary tree.
class PairwiseSum {
 public:
  TWINBENCH_INLINE void add(Totals totals) {
    int level = 0;
    for (; (count_ >> level & 1) != 0; ++level) {
      totals = pending_[level] + totals;
    }
    pending_[level] = totals;
    ++count_;
  }

  [[nodiscard]] TWINBENCH_INLINE Totals result() const {
    Totals totals;
    for (int level = 0; level < levels; ++level) {
      totals = (count_ >> level & 1) != 0 ? pending_[level] + totals : totals;
    }
    return totals;
  }

  TWINBENCH_INLINE PairwiseSum() = default;

 private:
  static constexpr int levels = 32;
  Totals pending_[levels]{};
  std::uint32_t count_ = 0;
};

/// What a rollout kernel is given, besides its model.
struct RolloutCall {
  Policy policy;
  Episodes episodes;
  RandomStream stream;
  float* returns;           // or null
  std::uint32_t begin = 0;  // the episodes of one launch on the GPU
  std::uint32_t end = 0;
};

}  // namespace twinbench::pomdp::detail
