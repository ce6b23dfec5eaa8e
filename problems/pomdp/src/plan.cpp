// Checking the arguments of rollouts and batches, and laying out a search's memory.
#include <twinbench/common/detail/counting.hpp>
#include <twinbench/common/math.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>

#include <algorithm>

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
    require_range("the number of actions of a model with legal_actions", job.model.actions, 1, 32);
  }
  require_range("simulations", job.search.simulations, 1, Search::max_simulations);
  require_range("depth", job.search.depth, 1, Search::max_depth);
  require_range("exploration", job.search.exploration, 0, max_reward);
  require_range("particles", job.search.particles, 1, Search::max_particles);
  require_range("rollout_action", std::max(job.search.rollout_action, 0), 0, job.model.actions - 1);
}

Layout lay_out(std::size_t actions, const Search& largest, std::size_t state_words) {
  constexpr std::size_t load_words = 4;    // the GPU's widest load
  constexpr std::size_t sector_words = 8;  // what it reads from memory at once
  constexpr std::size_t line_words = 32;
  constexpr std::size_t overrun_words = 32;  // the edges that one vector covers
  const std::size_t edges = round_up(Layout::header_words + actions, load_words);
  const std::size_t node_words = round_up(edges + 2 * actions, sector_words);
  // A simulation adds at most one node.
  const std::size_t path = (largest.simulations + std::size_t{1}) * node_words + overrun_words;
  const std::size_t belief = round_up(path + 2 * static_cast<std::size_t>(largest.depth), 8);
  const std::size_t belief_words = round_up(largest.particles * state_words, sector_words);
  if (path >> 32 != 0 || belief_words >> 31 != 0) {
    throw std::invalid_argument(
        "one search needs over 16 GB for its tree or its belief; use fewer simulations or "
        "particles");
  }
  // An odd number of lines keeps the roots of neighbouring trees in different sets of a cache.
  const std::size_t words = round_up(belief + 2 * belief_words, line_words) | line_words;
  return {.actions = static_cast<std::uint32_t>(actions),
          .edges = static_cast<std::uint32_t>(edges),
          .node_words = static_cast<std::uint32_t>(node_words),
          .path = path,
          .belief = belief,
          .belief_words = belief_words,
          .words = words};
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
  int actions = 0;
  Search largest{.simulations = 0, .depth = 0, .particles = 0};
  for (const Job<Outline>& job : jobs) {
    validate_job(job);
    actions = std::max(actions, job.model.actions);
    largest.simulations = std::max(largest.simulations, job.search.simulations);
    largest.depth = std::max(largest.depth, job.search.depth);
    largest.particles = std::max(largest.particles, job.search.particles);
  }
  Plan plan{lay_out(actions, largest, jobs[0].model.state_words),
            std::vector<float>(largest.simulations + 1)};
  for (int visits = 2; visits <= largest.simulations; ++visits) {
    plan.root_logs[visits] = static_cast<float>(std::sqrt(math::log<double>(visits)));
  }
  return plan;
}

}  // namespace twinbench::pomdp::detail
