// The CPU kernels, for one instruction set. See twinbench_add_model.
#pragma once

#include <twinbench/common/detail/compile_model.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>
#include <twinbench/pomdp/detail/searches.hpp>

namespace twinbench::pomdp::detail {
namespace {

template <class Model>
using WordFor = simd::ModelLanes<std::uint32_t, WrittenOver<Model, simd::Words>>;

/// The pairwise sums of a tile's first `count` episodes, level by level.
[[gnu::noinline]] inline Totals sum_tile(const float* totals, const std::uint32_t* steps,
                                         std::uint32_t count) {
  double returns[2 * tile_episodes];
  double squares[2 * tile_episodes];
  std::uint32_t all_steps = 0;
  for (std::size_t episode = 0; episode < tile_episodes; ++episode) {
    const double total = episode < count ? totals[episode] : 0.0F;
    returns[tile_episodes + episode] = total;
    squares[tile_episodes + episode] = total * total;
    all_steps += episode < count ? steps[episode] : 0;
  }
  for (std::size_t node = tile_episodes - 1; node > 0; --node) {
    returns[node] = returns[2 * node] + returns[2 * node + 1];
    squares[node] = squares[2 * node] + squares[2 * node + 1];
  }
  return {returns[1], squares[1], static_cast<double>(all_steps)};
}

/// A step is a chain of look-ups that each wait for the last, and Philox one of products. Two
/// vectors of episodes give the core a second chain to work on. Returns the number of episodes
/// played.
template <class Word, class Model, class Agent>
TWINBENCH_INLINE std::uint32_t play_some(const Model& model, Agent agent, const RolloutCall& call,
                                         std::uint32_t episode, float* totals,
                                         std::uint32_t* steps) {
  const auto keep = [&](const Played<Word>& played, std::uint32_t place) {
    simd::store(totals + place, played.total);
    simd::store(steps + place, played.steps);
  };
  const Word first = lane_numbers<Word>() + episode;
  if constexpr (width<Word> > 1) {
    Rollouts one(model, agent, call.stream, first);
    Rollouts other(model, agent, call.stream, first + width<Word>);
    play_side_by_side(model, call.episodes.horizon, one, other);
    keep(one.played, 0);
    keep(other.played, width<Word>);
    return 2 * width<Word>;
  } else {
    keep(play(model, agent, call.episodes.horizon, call.stream, first), 0);
    return 1;
  }
}

template <class Model>
Totals roll_out_tile(const void* erased, const RolloutCall& call, std::uint32_t tile) {
  using Word = WordFor<Model>;
  const Model& model = *static_cast<const Model*>(erased);
  const std::uint32_t begin = tile * tile_episodes;
  const std::uint32_t count = minimum(tile_episodes, call.episodes.count - begin);
  float totals[tile_episodes];
  std::uint32_t steps[tile_episodes];
  for (std::uint32_t first = 0; first < count;) {
    first += call.policy.graph != nullptr
                 ? play_some<Word>(model, GraphAgent<Word>(call.policy, model.actions), call,
                                   begin + first, totals + first, steps + first)
                 : play_some<Word>(model, BlindAgent<Word>(call.policy, model.actions), call,
                                   begin + first, totals + first, steps + first);
  }
  if (call.returns != nullptr) {
    __builtin_memcpy(call.returns + begin, totals, count * sizeof(float));
  }
  return sum_tile(totals, steps, count);
}

template <class Model>
void play_slice(const void* erased, const PomcpCall& call, const JobSlice& slice) {
  using Word = WordFor<Model>;
  const Job<Model>& job = *static_cast<const Job<Model>*>(erased);
  Player<Model, Word> players[width<Word>];
  for (std::uint32_t lane = 0; lane < slice.players; ++lane) {
    players[lane] = {slice.workspaces + lane * call.layout.words, call.layout};
  }
  const std::uint32_t all = (1U << slice.players) - 1;
  std::uint32_t busy = 0;
  bool more = true;
  do {
    // A lane whose episode has ended takes the next at once, so lanes are at different moves.
    for (const int lane : EachLane<Word>{all & ~busy}) {
      const std::uint32_t episode = more ? take_from(slice.next) : call.batch.episodes;
      more = episode < call.batch.episodes;
      if (more) {
        players[lane].begin(job.model, call, slice.job, episode);
        busy |= 1U << lane;
      }
    }
    for (const int lane : EachLane<Word>{busy}) {
      while (!players[lane].belief.is_ready()) {
        players[lane].think(job, call);
      }
    }
    if (busy != 0) {
      Searches<Model, Word>(job, call, players, busy).run(job.search.simulations);
    }
    for (const int lane : EachLane<Word>{busy}) {
      players[lane].act(job.model, call, players[lane].tree);
      busy &= players[lane].is_playing ? ~0U : ~(1U << lane);
    }
  } while (more || busy != 0);
}

template <class Model>
void play_in_team(const void* jobs, const PomcpCall& call, const EpisodeQueue& queue,
                  std::uint32_t* workspace, ThreadTeam team) {
  play_in_groups<Model, WordFor<Model>>(static_cast<const Job<Model>*>(jobs), call, queue,
                                        workspace, team, false);
}

template <class Model>
Kernels::Cpu make_kernels() {
  return {roll_out_tile<Model>, play_slice<Model>, play_in_team<Model>, width<WordFor<Model>>};
}

}  // namespace
}  // namespace twinbench::pomdp::detail
