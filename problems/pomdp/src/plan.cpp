// Checking the arguments of rollouts and batches, and laying out a search's memory.
#include <twinbench/common/detail/counting.hpp>
#include <twinbench/common/math.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>

#include <algorithm>

#include <utility>
#include "require.hpp"

namespace twinbench::pomdp::detail {
namespace {

using twinbench::detail::round_up;

void validate_outline(const Outline& model) {
  constexpr int max_actions = 1 << 16;
  require_range("the number of actions", model.actions, 1, max_actions);
  require_range("discount", model.discount, 0, 1);
}

void validate_job(const Job<Outline>& job) {
  validate_outline(job.model);
  if (job.model.lists_actions) {
    require_range("the number of actions of a model with legal or preferred actions",
                  job.model.actions, 1, 32);
  }
  require_range("simulations", job.search.simulations, 1, Search::max_simulations);
  require_range("depth", job.search.depth, 1, Search::max_depth);
  require_range("exploration", job.search.exploration, 0, max_reward);
  require_range("particles", job.search.particles, 1, Search::max_particles);
  require_range("parallel_simulations", job.search.parallel_simulations, 1,
                Search::max_parallel_simulations);
  require_range("rollout_action", std::max(job.search.rollout_action, 0), 0, job.model.actions - 1);
}

/// The most of each kind of memory that one of some jobs needs.
struct Needs {
  std::size_t simulations = 0;
  std::size_t levels = 0;
  std::size_t group = 0;
  std::size_t particle_words = 0;
  std::size_t weight_words = 0;

  void add(const Job<Outline>& job) {
    const auto raise = [](std::size_t& most, std::size_t own) { most = std::max(most, own); };
    const Search& search = job.search;
    const int together = std::min(search.parallel_simulations, search.simulations);
    raise(simulations, search.simulations);
    raise(levels,
          std::min(search.depth, (search.simulations - 1) / together + 1));  // a group adds one
    raise(group, together);
    raise(particle_words, std::size_t{job.model.state_words} * search.particles);
    raise(weight_words, job.model.weighs_particles ? search.particles : job.model.belief_words);
  }
};

Layout lay_out(std::size_t actions, const Needs& needs, std::size_t player_words, bool has_groups) {
  constexpr std::size_t load_words = 4;    // the GPU's widest load
  constexpr std::size_t sector_words = 8;  // what it reads from memory at once
  constexpr std::size_t line_words = 32;
  constexpr std::size_t overrun_words = 32;  // the edges that one vector covers
  const std::size_t edges =
      round_up((has_groups ? GroupTree::header_words : Tree::header_words) + actions, load_words);
  const std::size_t node_words = round_up(edges + (has_groups ? 4 : 2) * actions, sector_words);
  const std::size_t members = has_groups ? needs.group : 0;
  // A simulation adds at most one node.
  std::size_t end = (needs.simulations + 1) * node_words + overrun_words;
  const auto place = [&](std::size_t words) {
    return std::exchange(end, round_up(end + words, sector_words));
  };
  Layout layout{
      .actions = static_cast<std::uint32_t>(actions),
      .edges = static_cast<std::uint32_t>(edges),
      .node_words = static_cast<std::uint32_t>(node_words),
      .group = static_cast<std::uint32_t>(needs.group),
      .path = place(needs.levels * (has_groups ? members * sizeof(GroupTree::Visit) / 4 : 2)),
      .ends = place(members * sizeof(GroupTree::End) / 4),
      .touched = place(members * needs.levels),
      .counts = place(has_groups ? line_words : 0),
      .player = place(player_words),
      .belief = place(2 * round_up(needs.particle_words, sector_words)),
      .belief_words = round_up(needs.particle_words, sector_words),
      .weights = place(needs.weight_words),
      // An odd number of lines keeps neighbouring roots in different sets of a cache.
      .words = round_up(end, line_words) | line_words};
  if (layout.path >> 32 != 0 || layout.belief_words >> 31 != 0) {
    throw std::invalid_argument(
        "one search needs over 16 GB for its tree or its belief; use fewer simulations or "
        "particles");
  }
  return layout;
}

}  // namespace

void validate(const Outline& model, const Policy& policy, const Episodes& episodes,
              std::size_t returns) {
  validate_outline(model);
  require_range("the number of episodes", episodes.count, 1, Episodes::max_count);
  require_range("horizon", episodes.horizon, 1, Episodes::max_horizon);
  require_range("the fixed action", std::max(policy.action, 0), 0, model.actions - 1);
  if (policy.graph != nullptr && policy.observations == 0) {
    throw std::invalid_argument("a controller needs at least one observation");
  }
  if (returns != 0 && returns != episodes.count) {
    throw std::invalid_argument("there is room for " + std::to_string(returns) + " returns, but " +
                                std::to_string(episodes.count) + " episodes");
  }
}

Plan make_plan(std::span<const Job<Outline>> jobs, const Batch& batch) {
  require_range("the number of episodes of all jobs",
                static_cast<double>(jobs.size()) * batch.episodes, 1, Batch::max_total_episodes);
  require_range("horizon", batch.horizon, 1, Batch::max_horizon);
  require_range("traces", batch.traces, 0, batch.episodes);
  Plan plan{};
  Needs alone;
  Needs together;
  for (std::uint32_t number = 0; number < jobs.size(); ++number) {
    const Job<Outline>& job = jobs[number];
    validate_job(job);
    plan.actions = std::max<std::uint32_t>(plan.actions, job.model.actions);
    const bool has_groups = job.search.parallel_simulations > 1;
    (has_groups ? plan.together : plan.alone).jobs.push_back(number);
    (has_groups ? together : alone).add(job);
  }
  plan.alone.layout = lay_out(plan.actions, alone, jobs[0].model.player_words, false);
  plan.together.layout = lay_out(plan.actions, together, jobs[0].model.player_words, true);
  plan.root_logs.resize(std::max(alone.simulations, together.simulations) + 1);
  for (int visits = 2; visits < std::ssize(plan.root_logs); ++visits) {
    plan.root_logs[visits] = static_cast<float>(std::sqrt(math::log<double>(visits)));
  }
  return plan;
}

}  // namespace twinbench::pomdp::detail

int twinbench::pomdp::usual_parallel_simulations(int simulations) {
  // A tree gains a level with each group, so even a small search must have several.
  constexpr int fewest_groups = 8;
  constexpr int usual_groups = 16;
  constexpr int warp = 32;
  constexpr int most = 8192;
  if (simulations < fewest_groups * warp) {
    return 1;
  }
  const int size =
      std::max(std::min(simulations / fewest_groups, 4 * warp), simulations / usual_groups);
  return std::min(twinbench::detail::round_up(size, warp), most);
}
