#include <twinbench/pomdp/qmdp.hpp>
#include <twinbench/pomdp/reference.hpp>
#include <twinbench/pomdp/rollout.hpp>

#include <cmath>
#include <map>

#include "observed_values.hpp"
#include "require.hpp"

namespace twinbench::pomdp {
namespace {

using Belief = std::map<std::uint32_t, double>;

/// By observation, the beliefs that follow an action, not yet normalised. Adds to `work`.
std::map<std::uint32_t, Belief> successors(const SparseModel& model, const Belief& belief,
                                           std::uint32_t action, std::size_t& work) {
  Belief predicted;
  for (const auto& [state, probability] : belief) {
    for (const Entry& arrival : model.transitions[model.row(state, action)]) {
      predicted[arrival.index] += probability * arrival.probability;
      ++work;
    }
  }
  std::map<std::uint32_t, Belief> next;
  for (const auto& [state, probability] : predicted) {
    for (const Entry& seen : model.sensor[model.row(state, action)]) {
      if (probability * seen.probability > 0) {
        next[seen.index][state] = probability * seen.probability;
      }
      ++work;
    }
  }
  return next;
}

/// Normalises `belief`, and returns it rounded, so that two ways to one belief meet.
Belief normalise(Belief& belief) {
  double total = 0;
  for (const auto& [state, mass] : belief) {
    total += mass;
  }
  Belief rounded;
  for (auto& [state, mass] : belief) {
    mass /= total;
    rounded[state] = std::round(std::log(mass) * 1e12);
  }
  return rounded;
}

}  // namespace

Qmdp::Qmdp(SparseModel model, int horizon)
    : model_(std::move(model)), tables_(model_), horizon_(horizon) {
  detail::require_range("horizon", horizon, 1, Episodes::max_horizon);
  values_ = detail::observed_values(model_, model_.discount, horizon);
  for (const double value : values_) {
    tie_ = std::max(tie_, 1e-9 * std::abs(value));
  }
}

detail::QmdpView Qmdp::view() const {
  return {.transitions = {model_.transitions.offsets.data(), model_.transitions.elements.data()},
          .sensor = {model_.sensor.offsets.data(), model_.sensor.elements.data()},
          .start = model_.start.data(),
          .values = values_.data(),
          .tie = tie_,
          .start_size = static_cast<std::uint32_t>(model_.start.size()),
          .states = static_cast<std::uint32_t>(model_.states),
          .actions = static_cast<std::uint32_t>(model_.actions)};
}

// This filters beliefs in its own way, so that the exact values can find a fault in `QmdpAgent`.
std::optional<Controller> Qmdp::as_controller() const {
  constexpr std::size_t most_work = std::size_t{1} << 20;
  std::vector<std::pair<Belief, int>> beliefs(1);  // each with the first step that can hold it
  for (const Entry& entry : model_.start) {
    beliefs[0].first[entry.index] = entry.probability;
  }
  std::map<Belief, std::uint32_t> nodes{{normalise(beliefs[0].first), 0}};
  Controller controller{.observations = static_cast<std::uint32_t>(model_.observations)};
  std::size_t work = 0;
  for (std::uint32_t node = 0; node < beliefs.size(); ++node) {
    const auto [belief, step] = std::move(beliefs[node]);
    std::uint32_t chosen = 0;
    double best = -HUGE_VAL;
    for (int action = 0; action < model_.actions; ++action) {
      double mean = 0;
      for (const auto& [state, probability] : belief) {
        mean += probability * values_[model_.row(state, action)];
      }
      if (mean > best + tie_) {
        best = mean;
        chosen = action;
      }
    }
    controller.graph.push_back(chosen);
    const std::size_t first = controller.graph.size();
    controller.graph.resize(first + controller.observations, node);
    if (step + 1 < horizon_) {
      for (auto& [observation, next] : successors(model_, belief, chosen, work)) {
        const auto [found, added] = nodes.try_emplace(normalise(next), beliefs.size());
        controller.graph[first + observation] = found->second;
        if (added) {
          beliefs.emplace_back(std::move(next), step + 1);
        }
      }
    }
    if (work + controller.graph.size() > most_work) {
      return std::nullopt;
    }
  }
  return controller;
}

Totals rollout(const Qmdp& policy, const Episodes& episodes, RandomStream stream,
               std::span<float> returns, const CpuOptions& options) {
  const TableModel model = policy.tables().model();
  detail::validate(detail::outline_of(model), {}, episodes, returns.size());
  const detail::QmdpView view = policy.view();
  const int threads = options.threads > 0 ? options.threads : omp_get_max_threads();
  const std::size_t room = view.scratch_size() + 16;  // so that threads share no cache line
  std::vector<double> scratch(threads * room);
  return detail::sum_tiles(episodes.count, 1, threads, [&](std::uint32_t episode, int thread) {
    const detail::QmdpAgent agent(view, scratch.data() + thread * room, 1);
    const auto played = detail::play(model, agent, episodes.horizon, stream, episode);
    if (!returns.empty()) {
      returns[episode] = played.total;
    }
    return detail::totals_of(played.total, played.steps);
  });
}

Totals reference_rollout(const Qmdp& policy, const Episodes& episodes, RandomStream stream,
                         std::span<float> returns) {
  const TableModel model = policy.tables().model();
  detail::validate(detail::outline_of(model), {}, episodes, returns.size());
  const detail::QmdpView view = policy.view();
  std::vector<double> scratch(view.scratch_size());
  return detail::roll_out_plainly(model, episodes, stream, returns,
                                  [&] { return detail::QmdpAgent(view, scratch.data(), 1); });
}

}  // namespace twinbench::pomdp
