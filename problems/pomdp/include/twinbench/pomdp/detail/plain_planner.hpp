// The agent of one episode of POMCP in its plain form, with the bits of the kernels.
#pragma once

#include <twinbench/pomdp/detail/group_rules.hpp>
#include <twinbench/pomdp/detail/knowledge.hpp>
#include <twinbench/pomdp/detail/plain_belief.hpp>

#include <map>
#include <span>

namespace twinbench::pomdp::detail {

template <class Model>
class PlainPlanner {
 public:
  /// A history of actions and observations.
  struct Node {
    std::uint32_t visits = 0;
    std::uint32_t first_action = 0;
    std::vector<Edge> edges;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Node> children;
    // These serve groups.
    std::uint32_t first_simulation = 0;  ///< that may pass it
    std::uint32_t arrivals = 0;
    VisitPlan plan{};
  };

  PlainPlanner(const Job<Model>& job, std::span<const float> root_logs, RandomStream stream,
               std::uint32_t episode)
      : model_(job.model),
        search_(job.search),
        known_(job.model, job.search),
        root_logs_(root_logs),
        draws_{stream, episode, 0},
        belief_(job.model, job.search.particles, draws_) {}

  /// Grows a new tree, and returns the first action with the highest mean.
  std::uint32_t search(int moves_left) {
    root = {};
    nodes = 1;
    for (int first = 0; first < search_.simulations; first += search_.parallel_simulations) {
      run_group(first, std::min(search_.parallel_simulations, search_.simulations - first),
                moves_left);
    }
    const auto best = std::ranges::max_element(
        root.edges, {}, [](const Edge& edge) { return std::pair(edge.visits > 0, edge.mean); });
    return static_cast<std::uint32_t>(best - root.edges.begin());
  }

  /// Returns false if the belief ruled the observation out, which is then ignored.
  bool observe(std::uint32_t action, std::uint32_t observation) {
    ++draws_.move;
    const std::uint32_t seen = evidence(model_, action, observation);
    const bool explained = belief_.observe(action, seen, draws_);
    known_.remember(summary_, belief_.particles[0], action, seen);
    return explained;
  }

  Node root;
  int nodes = 0;

 private:
  struct Visit {
    Node* node;
    std::uint32_t action;
    float value;
  };

  struct Simulation {
    StateOf<Model> state;
    SummaryOf<Model> summary;
    std::uint32_t number;
    Turn turn;
    int steps_left;
    bool goes_on;  ///< after those steps
    StepWords<Model> supply;
  };

  [[nodiscard]] bool has_groups() const { return search_.parallel_simulations > 1; }

  [[nodiscard]] StepWords<Model> supply_for(Purpose purpose, std::uint32_t simulation) const {
    return {draws_.stream.seed, draws_.at(purpose, simulation_position(simulation))};
  }

  void run_group(std::uint32_t first, std::uint32_t size, int moves_left) {
    const auto& particles = belief_.particles;
    const PhiloxBlock<std::uint32_t> common = draws_.shared(first);
    const std::uint32_t first_particle =
        has_groups() ? multiply_wide(common.x, static_cast<std::uint32_t>(particles.size())).high
                     : first;
    visits_.clear();
    next_group_ = first + size;
    for (std::uint32_t member = 0; member < size; ++member) {
      Simulation simulation{particles[(first_particle + member) % particles.size()],
                            summary_,
                            first + member,
                            Turn::at_root(member, size, common.y),
                            std::min(search_.depth, moves_left),
                            search_.depth < moves_left,
                            supply_for(Purpose::tree, first + member)};
      simulate(root, simulation, 0);
    }
    if (has_groups()) {
      back_up_group();
      return;
    }
    for (const Visit& visit : visits_) {
      visit.node->edges[visit.action].record(visit.value);
      ++visit.node->visits;
    }
  }

  float simulate(Node& node, Simulation& own, std::uint32_t level) {
    node.edges.resize(model_.actions);
    const std::uint32_t word = own.supply.advance(level);
    const std::uint32_t allowed = known_.allowed(own.state, own.summary);
    const std::uint32_t action =
        has_groups() ? choose_in_group(node, allowed, own.turn, word) : choose(node, allowed, word);
    Random<> random = own.supply.for_model();
    const Outcome<> outcome = model_.step(own.state, action, random);
    const std::uint32_t seen = evidence(model_, action, outcome.observation);
    known_.remember(own.summary, own.state, action, seen);
    --own.steps_left;
    Node* child = nullptr;
    if (!outcome.done && own.steps_left > 0) {
      const auto [entry, added] = node.children.try_emplace({action, seen});
      entry->second.first_simulation = added ? next_group_ : entry->second.first_simulation;
      nodes += added ? 1 : 0;
      child = own.number >= entry->second.first_simulation ? &entry->second : nullptr;
    }
    float later = 0;
    if (!outcome.done) {
      later = child != nullptr ? simulate(*child, own, level + 1) : roll_out(own);
    }
    return visits_.emplace_back(Visit{&node, action, outcome.reward + model_.discount * later})
        .value;
  }

  [[nodiscard]] std::vector<std::uint32_t> untried_actions(const Node& node,
                                                           std::uint32_t allowed) const {
    std::vector<std::uint32_t> untried;
    for (std::uint32_t action = 0; action < node.edges.size(); ++action) {
      if (node.edges[action].visits == 0 && (!Listed<Model> || (allowed >> action & 1) != 0)) {
        untried.push_back(action);
      }
    }
    return untried;
  }

  /// An action that has not been tried, or else the first with the highest upper bound.
  std::uint32_t choose(Node& node, std::uint32_t allowed, std::uint32_t word) const {
    const auto actions = static_cast<std::uint32_t>(model_.actions);
    if constexpr (Listed<Model>) {
      std::uint32_t untried = allowed;
      for (std::uint32_t action = 0; action < actions; ++action) {
        untried &= node.edges[action].visits > 0 ? ~(1U << action) : ~0U;
      }
      if (untried != 0) {
        return random_bit(untried, word);
      }
    } else if (node.visits < actions) {
      node.first_action = node.visits == 0 ? multiply_wide(word, actions).high : node.first_action;
      return (node.first_action + node.visits) % actions;
    }
    const float scale = search_.exploration * root_logs_[node.visits];
    std::uint32_t best = first_bit(allowed);
    float highest = -std::numeric_limits<float>::infinity();
    for (std::uint32_t action = 0; action < actions; ++action) {
      if (Listed<Model> && (allowed >> action & 1) == 0) {
        continue;
      }
      const float bound = upper_bound(node.edges[action].mean, node.edges[action].visits, scale);
      if (bound > highest) {
        best = action;
        highest = bound;
      }
    }
    return best;
  }

  [[nodiscard]] std::uint32_t choose_in_group(const Node& node, std::uint32_t allowed,
                                              Turn root_turn, std::uint32_t word) const {
    const std::vector<std::uint32_t> untried = untried_actions(node, allowed);
    const auto count = static_cast<std::uint32_t>(untried.size());
    const Turn turn = &node == &root ? root_turn : Turn::drawn(node.arrivals, count, word);
    if (turn.place < count || node.visits == 0) {
      return untried[turn.which_untried(count)];
    }
    const std::uint32_t action = node.plan.action_at(turn.slot);
    return !Listed<Model> || (allowed >> action & 1) != 0 ? action : random_bit(allowed, word);
  }

  void back_up_group() {
    std::uint32_t largest = 0;
    for (const Visit& visit : visits_) {
      largest = std::max(largest, FixedPoint::size_of(visit.value));
    }
    const FixedPoint fixed(largest);
    std::map<Node*, std::map<std::uint32_t, std::uint64_t>> sums;
    for (const Visit& visit : visits_) {
      sums[visit.node][visit.action] += fixed.visit(visit.value);
    }
    for (const auto& [node, by_action] : sums) {
      node->arrivals = 0;
      for (const auto& [action, sum] : by_action) {
        node->arrivals += fixed.merge(sum, node->edges[action]);
      }
      node->visits += node->arrivals;
      Contest contest(search_.exploration * root_logs_[node->visits]);
      for (std::uint32_t action = 0; action < node->edges.size(); ++action) {
        if (node->edges[action].visits > 0) {
          contest.enter(action, node->edges[action]);
        }
      }
      node->plan = contest.plan(node->arrivals);
    }
  }

  float roll_out(Simulation& own) const {
    StepWords<Model> supply = supply_for(Purpose::rollout, own.number);
    float value = 0;
    float weight = 1;
    for (int step = 0; step < own.steps_left; ++step) {
      const std::uint32_t action = known_.choose(own.state, own.summary, supply.advance(step));
      Random<> random = supply.for_model();
      const Outcome<> outcome = model_.step(own.state, action, random);
      known_.remember(own.summary, own.state, action,
                      evidence(model_, action, outcome.observation));
      value += weight * outcome.reward;
      weight = next_weight(weight, model_.discount);
      if (outcome.done) {
        return value;
      }
    }
    const bool has_leaf = ValuesLeaves<Model> && known_.is_informed() && own.goes_on;
    return has_leaf ? value + weight * known_.leaf_value(own.state, own.summary) : value;
  }

  const Model& model_;
  Search search_;
  Knowledge<Model, std::uint32_t> known_;
  std::span<const float> root_logs_;
  MoveWords draws_;
  PlainBelief<Model> belief_;
  SummaryOf<Model> summary_{};
  std::vector<Visit> visits_;
  std::uint32_t next_group_ = 0;
};

}  // namespace twinbench::pomdp::detail
