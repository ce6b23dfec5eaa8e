// What a model is worth if its state is in view.
#pragma once

#include <twinbench/pomdp/sparse_model.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace twinbench::pomdp::detail {

/// The mean reward of each state and action.
inline std::vector<double> mean_rewards(const SparseModel& model) {
  std::vector<double> means(model.transitions.size());
  for (std::size_t row = 0; row < means.size(); ++row) {
    for (auto at = model.transitions.offsets[row]; at < model.transitions.offsets[row + 1]; ++at) {
      const Entry arrival = model.transitions.elements[at];
      const auto seen = model.sensor[model.row(arrival.index, row % model.actions)];
      const auto rewards = model.rewards[at];
      for (std::size_t position = 0; position < rewards.size(); ++position) {
        means[row] += arrival.probability * rewards[position] *
                      (rewards.size() > 1 ? seen[position].probability : 1);
      }
    }
  }
  return means;
}

/// The value of each action with `horizon` steps to go, by `SparseModel::row`.
inline std::vector<double> observed_values(const SparseModel& model, double discount, int horizon) {
  const std::vector<double> rewards = mean_rewards(model);
  std::vector<double> values(rewards.size());
  std::vector<double> best(model.states);
  std::vector<double> before;
  for (int sweep = 0; sweep < horizon && best != before; ++sweep) {
    before = best;
    for (std::size_t state = 0; state < best.size(); ++state) {
      best[state] = -HUGE_VAL;
      for (std::size_t row = model.row(state, 0); row < model.row(state + 1, 0); ++row) {
        double later = 0;
        for (const Entry& arrival : model.transitions[row]) {
          later += arrival.probability * before[arrival.index];
        }
        values[row] = rewards[row] + discount * later;
        best[state] = std::max(best[state], values[row]);
      }
    }
  }
  return values;
}

}  // namespace twinbench::pomdp::detail
