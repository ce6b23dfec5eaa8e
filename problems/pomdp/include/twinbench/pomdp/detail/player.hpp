// An episode of POMCP (Silver and Veness, "Monte-Carlo planning in large POMDPs", 2010): its world,
// its belief and its results. plain_planner.hpp has the algorithm in its plain form.
#pragma once

#include <twinbench/pomdp/detail/belief.hpp>
#include <twinbench/pomdp/detail/knowledge.hpp>
#include <twinbench/pomdp/detail/tree.hpp>

namespace twinbench::pomdp::detail {

/// Plays one episode at a time in its own workspace. Each move is `think` until the belief is
/// ready, a search, and `act`. It can be copied as bytes between any two of those, and go on later.
template <class Model, class Word, class Crew = Solo>
class Player {
 public:
  TWINBENCH_INLINE Player() = default;

  TWINBENCH_INLINE Player(std::uint32_t* workspace, const Layout& layout)
      : tree(workspace, layout), belief(workspace, layout) {}

  TWINBENCH_INLINE void begin(const Model& model, const PomcpCall& call, std::uint32_t job_number,
                              std::uint32_t episode_number) {
    job = job_number;
    episode = episode_number;
    move = 0;
    simulated = 0;
    is_playing = true;
    summary = PackedSummary<Model>::of(SummaryOf<Model>{});
    total_ = 0;
    weight_ = 1;
    Random<> random(call.stream.seed, counter(call.stream, Purpose::world_start, episode));
    world_ = PackedState<Model>::of(model.start(random));
    belief.start(model);
  }

  /// Begins the queue's next episode, if it has one.
  TWINBENCH_INLINE void begin_next(const Job<Model>* jobs, const PomcpCall& call,
                                   const EpisodeQueue& queue) {
    const std::uint32_t index = Crew::from_first(Crew::rank() == 0 ? take_from(queue.next) : 0);
    is_finished = index >= queue.episodes;
    if (!is_finished) {
      const std::uint32_t number = queue.jobs[index / call.batch.episodes];
      begin(jobs[number].model, call, number, index % call.batch.episodes);
    }
  }

  /// Takes a share of the belief's update.
  TWINBENCH_INLINE void think(const Job<Model>& own, const PomcpCall& call) {
    belief.advance(own.model, own.search.particles, {call.stream, episode, move});
    if (belief.is_ready() && move > 0) {
      PackedState<Model> particle;
      particle.load(0, belief.particles());
      SummaryOf<Model> known = summary.state();
      Knowledge<Model, std::uint32_t>(own.model, own.search)
          .remember(known, particle.state(), belief.action(), belief.observation());
      summary = PackedSummary<Model>::of(known);
    }
  }

  /// Plays the best action at the root of the search that has just ended.
  template <class Searched>
  TWINBENCH_INLINE void act(const Model& model, const PomcpCall& call, const Searched& searched) {
    const std::uint32_t action = best_action(model, searched);
    StepWords<Model> supply(call.stream.seed, counter(call.stream, Purpose::world, episode, move));
    supply.advance(0);
    Random<> random = supply.for_model();
    StateOf<Model> state = world_.state();
    const Outcome<> outcome = model.step(state, action, random);
    world_ = PackedState<Model>::of(state);
    total_ += weight_ * outcome.reward;
    weight_ *= exact_discount(model.discount);

    is_playing = !outcome.done && static_cast<int>(move) + 1 < call.batch.horizon;
    if (episode < call.batch.traces && Crew::rank() == 0) {
      trace(model, call, action, outcome, searched);
    }
    if (is_playing) {
      belief.observe(model, action, evidence(model, action, outcome.observation));
    } else if (Crew::rank() == 0) {
      const std::size_t index = std::size_t{job} * call.batch.episodes + episode;
      call.results.returns[index] = static_cast<float>(total_);
      call.results.moves[index] = static_cast<std::int32_t>(move + 1);
      call.results.lost_beliefs[index] = belief.lost();
      if (belief.lost() > 0) {
        take_from(call.lost_episodes);
      }
    }
    ++move;
    simulated = 0;
  }

  Tree tree;  ///< for a search that takes one simulation at a time
  ParticleBelief<Model, Word, Crew> belief;
  PackedSummary<Model> summary;
  std::uint32_t job = 0;
  std::uint32_t episode = 0;
  std::uint32_t move = 0;
  std::uint32_t simulated = 0;  ///< for this move
  bool is_playing = false;
  bool is_finished = false;  ///< its queue has no more episodes
  bool is_paused = false;    ///< until the next launch

 private:
  /// The first tried action with the highest mean.
  template <class Searched>
  [[nodiscard]] TWINBENCH_INLINE static std::uint32_t best_action(const Model& model,
                                                                  const Searched& searched) {
    std::uint32_t best = 0;
    Edge leader{};
    for (int action = 0; action < model.actions; ++action) {
      const Edge edge = searched.template root_edge<Listed<Model>>(action, model.actions);
      if (edge.visits > 0 && (leader.visits == 0 || edge.mean > leader.mean)) {
        best = action;
        leader = edge;
      }
    }
    return best;
  }

  template <class Searched>
  TWINBENCH_INLINE void trace(const Model& model, const PomcpCall& call, std::uint32_t action,
                              const Outcome<>& outcome, const Searched& searched) const {
    const ResultPointers& results = call.results;
    const std::size_t row = std::size_t{job} * call.batch.traces + episode;
    const std::size_t first = row * call.batch.horizon;
    results.actions[first + move] = static_cast<std::int32_t>(action);
    results.observations[first + move] = static_cast<std::int32_t>(outcome.observation);
    results.rewards[first + move] = outcome.reward;
    for (int later = static_cast<int>(move) + 1; !is_playing && later < call.batch.horizon;
         ++later) {
      results.actions[first + later] = -1;
      results.observations[first + later] = -1;
      results.rewards[first + later] = 0;
    }
    if (move == 0) {
      results.nodes[row] = static_cast<std::int32_t>(searched.nodes());
      const auto actions = static_cast<std::uint32_t>(model.actions);
      for (std::uint32_t each = 0; each < call.layout.actions; ++each) {
        const Edge edge =
            each < actions ? searched.template root_edge<Listed<Model>>(each, actions) : Edge{};
        results.root_visits[row * call.layout.actions + each] = static_cast<int>(edge.visits);
        results.root_values[row * call.layout.actions + each] = edge.mean;
      }
    }
  }

  PackedState<Model> world_;
  double total_ = 0;
  double weight_ = 1;
};

}  // namespace twinbench::pomdp::detail
