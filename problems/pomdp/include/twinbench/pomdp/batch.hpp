// What a batch of POMCP episodes is, and what it gives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace twinbench::pomdp {

/// The solver's parameters.
struct Search {
  static constexpr int max_simulations = 1 << 22;
  static constexpr int max_depth = 1 << 10;
  static constexpr int max_particles = 1 << 20;
  static constexpr int max_parallel_simulations = 1 << 15;

  int simulations = 1000;   ///< for each move
  int depth = 20;           ///< the most steps in a simulation, in the tree and beyond it
  float exploration = 1;    ///< c in UCB's mean + c sqrt(ln N / n)
  int rollout_action = -1;  ///< a fixed action beyond the tree; if negative, a chosen one
  int particles = 1024;     ///< in the belief
  /// Whether to use the model's knowledge. If not, or with a `rollout_action`, all legal actions
  /// are tried, and drawn with equal chances.
  bool informed = true;
  /// How many go down the tree together. More than 1 lets a search use many threads.
  int parallel_simulations = 1;
};

/// What the problem `pomcp` takes for that many simulations, unless it is told otherwise.
int usual_parallel_simulations(int simulations);

/// A model, which is both the world and the planner's picture of it, and a solver for it.
template <class Model>
struct Job {
  Model model;
  Search search{};
};

/// Every job plays the same number of episodes, and its n-th has the same random words as every
/// other job's. So a job gives what it would give alone, and differences between jobs are less
/// noisy than their standard errors suggest.
struct Batch {
  static constexpr int max_horizon = 1 << 12;
  static constexpr std::size_t max_total_episodes = std::size_t{1} << 30;

  std::uint32_t episodes = 1;
  int horizon = 100;         ///< the most moves in an episode
  std::uint32_t traces = 0;  ///< how many of each job's first episodes are recorded in full
};

/// A batch's results as row-major arrays. `Array` is a pointer, or a container that owns them.
template <template <class> class Array>
struct ResultArrays {
  // [jobs, episodes]
  Array<float> returns;  ///< discounted
  Array<std::int32_t> moves;
  Array<std::int32_t> lost_beliefs;  ///< moves whose observation the belief ruled out
  // [jobs, traces, horizon]. After an episode's end they hold -1, -1 and 0.
  Array<std::int32_t> actions;
  Array<std::int32_t> observations;
  Array<float> rewards;
  // The first move's search: [jobs, traces, the most actions of any job], and [jobs, traces].
  Array<std::int32_t> root_visits;
  Array<float> root_values;  ///< 0 for an action that was not tried
  Array<std::int32_t> nodes;

  bool operator==(const ResultArrays&) const = default;
};

namespace detail {

template <class Element>
using Pointer = Element*;
template <class Element>
using Vector = std::vector<Element>;

}  // namespace detail

using ResultPointers = ResultArrays<detail::Pointer>;
using Results = ResultArrays<detail::Vector>;

namespace detail {

/// Arrays of the sizes that a batch fills.
template <template <class> class Array>
ResultArrays<Array> allocate_results(std::size_t jobs, const Batch& batch, std::size_t actions) {
  using Integers = Array<std::int32_t>;
  const std::size_t episodes = jobs * batch.episodes;
  const std::size_t traces = jobs * batch.traces;
  const std::size_t moves = traces * static_cast<std::size_t>(batch.horizon);
  return {Array<float>(episodes),
          Integers(episodes),
          Integers(episodes),
          Integers(moves),
          Integers(moves),
          Array<float>(moves),
          Integers(traces * actions),
          Array<float>(traces * actions),
          Integers(traces)};
}

/// The result of `convert` on each array.
template <class Target, class Source, class Convert>
Target convert_results(Source& source, const Convert& convert) {
  return {convert(source.returns),     convert(source.moves),        convert(source.lost_beliefs),
          convert(source.actions),     convert(source.observations), convert(source.rewards),
          convert(source.root_visits), convert(source.root_values),  convert(source.nodes)};
}

template <class Owner>
ResultPointers pointers_to(Owner& results) {
  return convert_results<ResultPointers>(results, [](auto& array) { return array.data(); });
}

}  // namespace detail
}  // namespace twinbench::pomdp
