// Episodes that a team of threads plays together, with one simulation of a group in each lane.
//
// A `Team` has `rank` and `size`, a `Crew` of its first members that `leads`, and a barrier `sync`.
// Its `back_up` adds a group's visits to the tree, in the way that suits its device.
#pragma once

#include <twinbench/pomdp/detail/group_tree.hpp>
#include <twinbench/pomdp/detail/player.hpp>

namespace twinbench::pomdp::detail {

struct Group {
  std::uint32_t first;  // simulation
  std::uint32_t size;
};

/// One move's search, as each member of the team sees it.
template <class Model, class Word>
class GroupSearch {
 public:
  template <class Crew>
  TWINBENCH_INLINE GroupSearch(const Job<Model>& job, const PomcpCall& call, const GroupTree& tree,
                               const Player<Model, Word, Crew>& player)
      : model_(job.model),
        known_(job.model, job.search),
        tree_(tree),
        draws_{call.stream, player.episode, player.move},
        particles_(player.belief.particles()),
        particle_count_(player.belief.size()),
        root_logs_(call.root_logs),
        exploration_(job.search.exploration) {
    const std::uint32_t moves_left = call.batch.horizon - player.move;
    root_.summaries.gather(player.summary.parts, Word{});
    root_.steps_left = words<Word>(minimum<std::uint32_t>(moves_left, job.search.depth));
    root_.goes_on = root_.steps_left < moves_left;
  }

  /// Runs the members of the group from `begin`, a vector of them at every `stride`, and notes
  /// their paths. Gives the size of their largest return.
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t simulate(Group group, std::uint32_t begin,
                                                        std::uint32_t stride) const {
    const PhiloxBlock<std::uint32_t> common = draws_.shared(group.first);
    const std::uint32_t first_particle = multiply_wide(common.x, particle_count_).high;
    std::uint32_t largest = 0;
    for (std::uint32_t first = begin; first < group.size; first += stride) {
      const Word member = lane_numbers<Word>() + first;
      const std::uint32_t lanes = lanes_where(member < group.size);
      Word particle = lane_numbers<Word>() + (first_particle + first) % particle_count_;
      while (any(particle >= particle_count_)) {
        particle = minimum(particle, particle - particle_count_);
      }
      Descent<Model, Word> descent = root_;
      descent.states.gather(particles_, particle);
      const Word position = simulation_position(member + group.first);
      descend(descent, group, first, lanes, common.y,
              {draws_.stream.seed, draws_.at(Purpose::tree, position)});
      const RealOf<Word> values =
          descent.roll_out(known_, {draws_.stream.seed, draws_.at(Purpose::rollout, position)});
      for (const int lane : EachLane<Word>{lanes}) {
        float value = get_lane(values, lane);
        for (std::uint32_t level = tree_.end(first + lane).levels; level-- > 0;) {
          float& stored = tree_.visit(first + lane, level).value;
          stored = value = stored + model_.discount * value;
          largest = maximum(largest, FixedPoint::size_of(value));
        }
      }
    }
    return largest;
  }

  TWINBENCH_INLINE void update(std::uint32_t node, const FixedPoint& fixed) const {
    tree_.template update<Listed<Model>>(node, model_.actions, fixed, exploration_, root_logs_);
  }

 private:
  TWINBENCH_INLINE void descend(Descent<Model, Word>& descent, Group group, std::uint32_t first,
                                std::uint32_t inside, std::uint32_t common_word,
                                StepWords<Model, Word> supply) const {
    Word node{};
    for (std::uint32_t level = 0; inside != 0; ++level) {
      const Word word = supply.advance(level);
      const Word allowed = descent.allowed(known_);
      Word action{};
      for (const int lane : EachLane<Word>{inside}) {
        const Turn turn =
            level == 0 ? Turn::at_root(first + lane, group.size, common_word) : Turn{};
        set_lane(action, lane,
                 tree_.template choose<Listed<Model>>(get_lane(node, lane), model_.actions,
                                                      get_lane(allowed, lane), turn,
                                                      get_lane(word, lane)));
      }
      const Outcome<Word> outcome =
          descent.step(model_, known_, inside, action, supply.for_model());
      for (const int lane : EachLane<Word>{inside}) {
        const std::uint32_t seen = get_lane(outcome.observation, lane);
        const bool goes_deeper = get_lane(descent.steps_left, lane) != 0;
        tree_.visit(first + lane, level) = {get_lane(node, lane), get_lane(action, lane),
                                            get_lane(outcome.reward, lane)};
        const std::uint32_t child =
            goes_deeper ? *tree_.link_to(get_lane(node, lane), get_lane(action, lane), seen) : 0;
        tree_.end(first + lane) = {static_cast<std::uint16_t>(level + 1), goes_deeper, seen};
        set_lane(node, lane, child);
        inside &= ~(static_cast<std::uint32_t>(child == 0) << lane);
      }
    }
  }

  Descent<Model, Word> root_{};
  const Model& model_;
  Knowledge<Model, Word> known_;
  const GroupTree& tree_;
  MoveWords draws_;
  const std::uint32_t* particles_;
  std::uint32_t particle_count_;
  const float* root_logs_;
  float exploration_;
};

/// Takes the episode on to its next simulations, unless the queue is empty or the team is late.
template <class Model, class Own, class Team>
TWINBENCH_INLINE void lead(Own& player, const Job<Model>* jobs, const PomcpCall& call,
                           const EpisodeQueue& queue, const GroupTree& tree, const Team& team) {
  using Crew = typename Team::Crew;
  if (player.is_playing &&
      static_cast<int>(player.simulated) == jobs[player.job].search.simulations) {
    player.act(jobs[player.job].model, call, tree);
  }
  if (!player.is_playing && !player.is_finished) {
    player.begin_next(jobs, call, queue);
  }
  player.is_paused = team.is_late();
  while (player.is_playing && !player.is_paused && !player.belief.is_ready()) {
    player.think(jobs[player.job], call);
    player.is_paused = team.is_late();
  }
  Crew::sync();
  if (player.simulated == 0 && Crew::rank() == 0) {
    tree.clear();
  }
}

/// Unless it `resumes`, the workspace holds nothing. Returns whether the team has more to do.
template <class Model, class Word, class Team>
TWINBENCH_INLINE bool play_in_groups(const Job<Model>* jobs, const PomcpCall& call,
                                     const EpisodeQueue& queue, std::uint32_t* workspace,
                                     Team& team, bool resumes) {
  using Own = Player<Model, Word, typename Team::Crew>;
  Own& shared = *reinterpret_cast<Own*>(workspace + call.layout.player);
  const GroupTree tree(workspace, call.layout);
  for (std::uint32_t simulated = ~0U;; resumes = true) {
    if (team.leads()) {
      Own player = resumes ? shared : Own(workspace, call.layout);
      player.simulated = simulated != ~0U ? simulated : player.simulated;
      lead(player, jobs, call, queue, tree, team);
      if (team.rank == 0) {
        shared = player;
      }
    }
    team.sync();
    if (shared.is_finished || shared.is_paused) {
      return !shared.is_finished;
    }
    const Job<Model>& job = jobs[shared.job];
    const GroupSearch<Model, Word> search(job, call, tree, shared);
    const auto all = static_cast<std::uint32_t>(job.search.simulations);
    const auto each = static_cast<std::uint32_t>(job.search.parallel_simulations);
    // So many steps of each lane may pass before the leaders look at the clock again.
    constexpr std::uint32_t steps_at_once = 4096;
    const std::uint32_t groups =
        steps_at_once / job.search.depth / ((each - 1) / team.size + 1) + 1;
    simulated = shared.simulated;
    for (const std::uint32_t end = minimum(simulated + groups * each, all); simulated < end;) {
      const Group group{simulated, minimum(each, all - simulated)};
      team.back_up(tree, search, group,
                   search.simulate(group, team.rank * width<Word>, team.size * width<Word>));
      simulated += group.size;
    }
  }
}

}  // namespace twinbench::pomdp::detail
