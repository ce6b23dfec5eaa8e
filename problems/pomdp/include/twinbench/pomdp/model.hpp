// What a POMDP is to this library: a plain struct that can be copied to the GPU as bytes.
//
//     struct Model {
//       struct State { ... };
//       int actions;
//       float discount;
//       TWINBENCH_INLINE State start(Random<>& random) const;
//       TWINBENCH_INLINE Outcome<> step(State& state, std::uint32_t action,
//                                       Random<>& random) const;
//     };
//
// `step` is defined for every action below `actions`. Three more members are optional:
//
//  - `std::uint32_t legal_actions(const State&) const` gives a bit for each action that POMCP may
//    try, for a model of at most 32 actions. It should depend only on what the agent knows.
//  - `std::uint32_t blind_actions` has a bit for each action whose observation has the same law in
//    every state. POMCP ignores such noise, which would split its tree to no purpose.
//  - `static constexpr int words_per_step = 1` quarters the cost of the random numbers of a model
//    whose steps draw one word. Any model may draw any number.
//
// POMCP plays far better with knowledge. It uses any of these that a model has. They may read the
// parts of a state that the agent knows, such as its place, and are never given the world's own.
//
//  - `struct Summary` is what the agent keeps of its history, and starts as `Summary{}`. After each
//    step, `void remember(Summary&, const State&, std::uint32_t action, std::uint32_t observation)
//    const` brings it up to date. The members below take `const Summary&` after the state, or leave
//    it out.
//  - `std::uint32_t preferred_actions(const State&) const` gives a bit for each action worth
//    trying, for a model of at most 32. Where none of them is legal, all legal ones are tried.
//  - `std::uint32_t rollout_action(const State&, std::uint32_t word) const` chooses beyond the
//    tree, with a random word if it likes. Without it, a preferred action is drawn.
//  - `float leaf_value(const State&) const` is what is still to be earned where a simulation stops
//    at its depth.
//
// A belief is updated by rejection, unless the model has one of these:
//
//  - `float likelihood(const State&, std::uint32_t action, std::uint32_t observation) const` is the
//    chance of the observation once the action has led to that state, or a multiple of it.
//  - `struct Belief` is the exact belief, with the members `Belief prior() const`, `void
//    update(Belief&, std::uint32_t action, std::uint32_t observation) const` and `State draw(const
//    Belief&, Random<>&) const`.
//
// A model is vectorised if `State` is a template over a lane type `Word` with only `Word` and
// `RealOf<Word>` members, as is any `Summary`, and its functions of those are templates too. They
// then use `select` in place of branches, and draw the same number of words in every lane. Lanes go
// on stepping after their episode has ended: the outcome is ignored, but look-ups must stay within
// their tables.
#pragma once

#include <twinbench/common/random.hpp>
#include <twinbench/pomdp/lanes.hpp>

#include <cstdint>

namespace twinbench::pomdp {

template <class Word = std::uint32_t>
struct Outcome {
  Word observation{};
  RealOf<Word> reward{};
  MaskOf<Word> done{};  ///< the episode ends with this step
};

using twinbench::Chance;
using twinbench::happens;

namespace detail {

/// Most calls of this turn out to be dead. Left out of line on the host they cost the compiler
/// little, and being static it is not shared between instruction sets.
template <class Word>
#ifdef __CUDACC__
TWINBENCH_INLINE
#else
[[gnu::noinline, gnu::const]] static
#endif
PhiloxBlock<Word>
further_words(PhiloxBlock<Word> counter, std::uint64_t seed) {
  return philox(counter, seed);
}

template <class Word>
class EpisodeWords : public twinbench::detail::WordQueue<RealOf<Word>> {
 public:
  static constexpr bool uniform_has_24_bits = true;

  /// Gives the words of the counters after `counter`.
  TWINBENCH_INLINE EpisodeWords(std::uint64_t seed, const PhiloxBlock<Word>& counter)
      : EpisodeWords(seed, counter, counter, 0) {}

  /// The same, after the first `ready` words of `first`.
  TWINBENCH_INLINE EpisodeWords(std::uint64_t seed, const PhiloxBlock<Word>& counter,
                                const PhiloxBlock<Word>& first, unsigned ready)
      : twinbench::detail::WordQueue<RealOf<Word>>{first, ready}, counter_(counter), seed_(seed) {}

  TWINBENCH_INLINE PhiloxBlock<Word> next_block() {
    counter_.w += 1;
    return further_words(counter_, seed_);
  }

 private:
  PhiloxBlock<Word> counter_;
  std::uint64_t seed_;
};

}  // namespace detail

/// The random numbers of one call of `start` or `step`. Each draw takes one word.
template <class Word = std::uint32_t>
using Random = BasicRandom<detail::EpisodeWords<Word>>;

namespace detail {

template <class Model, class Word = std::uint32_t>
using StateOf = decltype(std::declval<const Model&>().start(std::declval<Random<Word>&>()));

template <class Model, class Word>
concept WrittenOver = requires { typename Model::template State<Word>; };

template <class Model>
concept ListsActions =
    requires(const Model& model, const StateOf<Model>& state) { model.legal_actions(state); };

template <class Model>
concept OneWordSteps = Model::words_per_step <= 1;

}  // namespace detail
}  // namespace twinbench::pomdp
