// An episode of POMCP (Silver and Veness, "Monte-Carlo planning in large POMDPs", 2010): its world,
// its belief and its results. <twinbench/pomdp/reference.hpp> has the algorithm in its plain form.
#pragma once

#include <twinbench/pomdp/batch.hpp>
#include <twinbench/pomdp/detail/tree.hpp>

namespace twinbench::pomdp::detail {

/// A belief update gives up after this many tries for each particle that it wants.
inline constexpr std::uint32_t tries_per_particle = 32;

/// What a POMCP kernel is given, besides its jobs.
struct PomcpCall {
  Batch batch;
  RandomStream stream;
  Layout layout;
  const float* root_logs;
  ResultPointers results;
};

/// Plays one episode at a time in its own workspace. `Word` serves to update the belief.
template <class Model, class Word>
class Player {
 public:
  TWINBENCH_INLINE Player() = default;

  TWINBENCH_INLINE Player(std::uint32_t* workspace, const Layout& layout)
      : tree(workspace, layout),
        belief_(workspace + layout.belief),
        spare_(belief_ + layout.belief_words) {}

  TWINBENCH_INLINE void begin(const Job<Model>& job, const PomcpCall& call, std::uint32_t job_index,
                              std::uint32_t episode_index) {
    job_ = job_index;
    episode = episode_index;
    move = 0;
    total_ = 0;
    weight_ = 1;
    lost_ = 0;
    Random<> random(call.stream.seed, counter(call.stream, Purpose::world_start, episode));
    world_ = Packed<std::uint32_t>::of(job.model.start(random));

    particles_ = job.search.particles;
    for (std::uint32_t first = 0; first < particles_; first += width<Word>) {
      const Word particle = lane_numbers<Word>() + first;
      Random<Word> own(call.stream.seed, counter(call.stream, Purpose::first_belief,
                                                 words<Word>(episode), Word{}, particle));
      const auto states = Packed<Word>::of(job.model.start(own));
      for (const int lane : EachLane<Word>{lanes_where(particle < particles_)}) {
        states.store(lane, belief_ + std::size_t{first + lane} * state_words<Model>);
      }
    }
    cursor_ = 0;
  }

  /// The state that the next simulation starts from. The particles take turns, which has less
  /// variance than drawing them, and is as fair, since they are in no order.
  TWINBENCH_INLINE const std::uint32_t* next_particle() {
    cursor_ = cursor_ >= particles_ ? 0 : cursor_;
    return belief_ + std::size_t{cursor_++} * state_words<Model>;
  }

  /// Plays the best action of the search that has just ended. Returns false if the episode is over.
  TWINBENCH_INLINE bool act(const Job<Model>& job, const PomcpCall& call) {
    const std::uint32_t action = best_action(job.model);
    StepWords<Model> supply(call.stream.seed, counter(call.stream, Purpose::world, episode, move));
    supply.advance(0);
    Random<> random = supply.for_model();
    StateOf<Model> state = world_.state();
    const Outcome<> outcome = job.model.step(state, action, random);
    world_ = Packed<std::uint32_t>::of(state);
    total_ += weight_ * outcome.reward;
    weight_ = next_weight(weight_, job.model.discount);

    const bool over = outcome.done || static_cast<int>(move) + 1 == call.batch.horizon;
    if (episode < call.batch.traces) {
      trace(job.model, call, action, outcome, over);
    }
    if (over) {
      const std::size_t index = std::size_t{job_} * call.batch.episodes + episode;
      call.results.returns[index] = total_;
      call.results.moves[index] = static_cast<std::int32_t>(move + 1);
      call.results.lost_beliefs[index] = lost_;
      return false;
    }
    update_belief(job, call.stream, action, evidence(job.model, action, outcome.observation));
    ++move;
    return true;
  }

  Tree tree;
  std::uint32_t episode = 0;
  std::uint32_t move = 0;

 private:
  template <class Lanes>
  using Packed = PackedState<Model, Lanes>;

  /// The first tried action with the highest mean.
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t best_action(const Model& model) const {
    std::uint32_t best = 0;
    Edge leader{};
    for (int action = 0; action < model.actions; ++action) {
      const Edge edge = tree.root_edge<ListsActions<Model>>(action, model.actions);
      if (edge.visits > 0 && (leader.visits == 0 || edge.mean > leader.mean)) {
        best = action;
        leader = edge;
      }
    }
    return best;
  }

  TWINBENCH_INLINE void trace(const Model& model, const PomcpCall& call, std::uint32_t action,
                              const Outcome<>& outcome, bool over) const {
    const ResultPointers& results = call.results;
    const std::size_t row = std::size_t{job_} * call.batch.traces + episode;
    const std::size_t first = row * call.batch.horizon;
    results.actions[first + move] = static_cast<std::int32_t>(action);
    results.observations[first + move] = static_cast<std::int32_t>(outcome.observation);
    results.rewards[first + move] = outcome.reward;
    for (int later = static_cast<int>(move) + 1; over && later < call.batch.horizon; ++later) {
      results.actions[first + later] = -1;
      results.observations[first + later] = -1;
      results.rewards[first + later] = 0;
    }
    if (move == 0) {
      results.nodes[row] = static_cast<std::int32_t>(tree.nodes());
      const auto actions = static_cast<std::uint32_t>(model.actions);
      for (std::uint32_t each = 0; each < call.layout.actions; ++each) {
        const Edge edge =
            each < actions ? tree.root_edge<ListsActions<Model>>(each, actions) : Edge{};
        results.root_visits[row * call.layout.actions + each] = static_cast<int>(edge.visits);
        results.root_values[row * call.layout.actions + each] = edge.mean;
      }
    }
  }

  /// Steps the particles in turn, and keeps those that see what was seen. If none does, it keeps
  /// them whatever they see; and if every one ends its episode, the belief stays as it was.
  TWINBENCH_INLINE void update_belief(const Job<Model>& job, RandomStream stream,
                                      std::uint32_t action, std::uint32_t observation) {
    const std::uint32_t wanted = job.search.particles;
    const std::uint32_t stride = width<Word> % particles_;
    std::uint32_t kept = 0;
    for (std::uint32_t lenient = 0; lenient < 2 && kept == 0; ++lenient) {
      lost_ += static_cast<std::int32_t>(lenient);
      Word source = lane_numbers<Word>() % particles_;
      for (std::uint32_t first = 0; first < tries_per_particle * wanted && kept < wanted;
           first += width<Word>) {
        Packed<Word> packed;
        for (std::uint32_t part = 0; part < state_words<Model>; ++part) {
          packed.parts[part] = lookup(belief_ + part, source * state_words<Model>);
        }
        StateOf<Model, Word> state = packed.state();
        StepWords<Model, Word> supply(
            stream.seed, counter(stream, Purpose::belief, words<Word>(episode), words<Word>(move),
                                 lane_numbers<Word>() + first));
        supply.advance(0);
        Random<Word> random = supply.for_model();
        const Outcome<Word> outcome = job.model.step(state, words<Word>(action), random);
        packed = Packed<Word>::of(state);
        const Word seen = evidence(job.model, words<Word>(action), outcome.observation);
        const std::uint32_t agreeing = lenient != 0 ? ~0U : lanes_where(seen == observation);
        for (const int lane : EachLane<Word>{agreeing & lanes_where(!outcome.done)}) {
          if (kept < wanted) {
            packed.store(lane, spare_ + std::size_t{kept++} * state_words<Model>);
          }
        }
        source = minimum(source + stride, source + stride - particles_);
      }
    }
    if (kept > 0) {
      std::uint32_t* const old = belief_;
      belief_ = spare_;
      spare_ = old;
      particles_ = kept;
    }
  }

  std::uint32_t* belief_ = nullptr;
  std::uint32_t* spare_ = nullptr;
  Packed<std::uint32_t> world_;
  std::uint32_t job_ = 0;
  std::uint32_t particles_ = 0;
  std::uint32_t cursor_ = 0;
  std::int32_t lost_ = 0;
  float total_ = 0;
  float weight_ = 1;
};

}  // namespace twinbench::pomdp::detail
