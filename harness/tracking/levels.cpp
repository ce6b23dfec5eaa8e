#include "tracking/levels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tracking/noise.hpp"

namespace twinbench::harness {
namespace {

/// In standard deviations. Three points at five of them gain about 13, so they pay for a step even
/// where a short history overstates the noise. `join_alike` undoes the steps that chance buys.
constexpr double step_penalty = 6;

/// The heights that a level may take in the search: the values, thinned to a bounded number.
std::vector<double> candidate_heights(std::vector<double> values, double spacing) {
  constexpr std::size_t most = 256;
  std::ranges::sort(values);
  for (;; spacing *= 2) {
    std::vector<double> heights;
    for (const double value : values) {
      if (heights.empty() || value - heights.back() >= spacing) {
        heights.push_back(value);
      }
    }
    if (heights.size() <= most) {
      return heights;
    }
  }
}

/// For each number of points, where the last level of their best fit begins. This is the Viterbi
/// algorithm for the L1 Potts model, with a state for each height.
std::vector<std::size_t> last_level_begins(const std::vector<double>& values,
                                           const std::vector<double>& noise) {
  struct State {
    double height;
    double cost = std::numeric_limits<double>::infinity();
    std::size_t begin = 0;
  };
  std::vector<State> states;
  for (const double height : candidate_heights(values, std::ranges::min(noise) / 3)) {
    states.push_back({height});
  }
  std::vector<double> weights(noise.size());
  std::ranges::transform(noise, weights.begin(), [](double deviation) { return 1 / deviation; });
  std::vector<double> best(values.size() + 1, std::numeric_limits<double>::infinity());
  std::vector<std::size_t> begins(values.size() + 1, 0);
  best[0] = 0;
  for (std::size_t end = shortest_level; end <= values.size(); ++end) {
    const std::size_t begin = end - shortest_level;
    for (State& state : states) {
      double afresh = best[begin] + step_penalty;
      for (std::size_t at = begin; at < end; ++at) {
        afresh += std::abs(values[at] - state.height) * weights[at];
      }
      state.cost += std::abs(values[end - 1] - state.height) * weights[end - 1];
      if (afresh < state.cost) {
        state.cost = afresh;
        state.begin = begin;
      }
      if (state.cost < best[end]) {
        best[end] = state.cost;
        begins[end] = state.begin;
      }
    }
  }
  return begins;
}

/// Joins neighbours whose means noise could explain, the most alike first. It leaves the medians.
void join_alike(std::vector<Level>& levels) {
  constexpr double standard_errors = 4.5;
  while (levels.size() > 1) {
    std::size_t nearest = 1;
    const auto distance = [&](std::size_t index) {
      return std::abs(levels[index].errors_above(levels[index - 1]));
    };
    for (std::size_t index = 2; index < levels.size(); ++index) {
      nearest = distance(index) < distance(nearest) ? index : nearest;
    }
    if (distance(nearest) >= standard_errors) {
      return;
    }
    Level& left = levels[nearest - 1];
    const Level& right = levels[nearest];
    const double share =
        static_cast<double>(right.size()) / static_cast<double>(right.end - left.begin);
    left.mean = std::lerp(left.mean, right.mean, share);
    left.variance = (1 - share) * (1 - share) * left.variance + share * share * right.variance;
    left.end = right.end;
    levels.erase(levels.begin() + static_cast<std::ptrdiff_t>(nearest));
  }
}

/// The sum of squares that a rise over `width` points about `step` explains.
double explained_by_rise(std::span<const double> values, std::size_t step, double width) {
  std::vector<double> shape(values.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    shape[at] = std::clamp(static_cast<double>(at) - static_cast<double>(step) + 0.5, -width / 2,
                           width / 2);
  }
  const double mean =
      std::accumulate(shape.begin(), shape.end(), 0.0) / static_cast<double>(shape.size());
  for (double& height : shape) {
    height -= mean;
  }
  return std::pow(std::inner_product(shape.begin(), shape.end(), values.begin(), 0.0), 2) /
         std::inner_product(shape.begin(), shape.end(), shape.begin(), 0.0);
}

/// Whether a slope fits the points either side of `step` better than a step does.
bool is_ramp(std::span<const double> values, std::size_t step) {
  return std::max({explained_by_rise(values, step, 12), explained_by_rise(values, step, 20),
                   explained_by_rise(values, step, 40)}) > explained_by_rise(values, step, 1);
}

}  // namespace

double Level::errors_above(const Level& other) const {
  return (mean - other.mean) / std::sqrt(variance + other.variance);
}

std::vector<Level> fit_levels(std::span<const double> values, double least_noise) {
  if (values.empty()) {
    return {};
  }
  const std::vector<double> noise = noise_from_gaps(values, least_noise);
  const std::vector<double> cleaned = without_outliers(values, noise);
  const std::vector<std::size_t> begins = last_level_begins(cleaned, noise);
  std::vector<Level> levels;
  std::vector<double> residuals(values.size());
  for (std::size_t end = values.size(); end > 0; end = begins[end]) {
    Level& level = levels.emplace_back(Level{begins[end], end});
    const auto own = std::span(cleaned).subspan(level.begin, level.size());
    const auto count = static_cast<double>(level.size());
    level.mean = std::accumulate(own.begin(), own.end(), 0.0) / count;
    for (std::size_t at = level.begin; at < end; ++at) {
      residuals[at] = (cleaned[at] - level.mean) * std::sqrt(count / std::max(1.0, count - 1));
    }
  }
  std::ranges::reverse(levels);
  const std::vector<double> scatter = noise_from_residuals(residuals, least_noise);
  for (Level& level : levels) {
    for (std::size_t at = level.begin; at < level.end; ++at) {
      level.variance += std::pow(scatter[at] / static_cast<double>(level.size()), 2);
    }
  }
  join_alike(levels);
  for (Level& level : levels) {
    const auto own = std::span(cleaned).subspan(level.begin, level.size());
    level.median = median_of({own.begin(), own.end()});
  }
  for (std::size_t index = 1; index < levels.size(); ++index) {
    constexpr std::size_t reach = 20;
    Level& level = levels[index];
    const std::size_t before = std::min(reach, levels[index - 1].size());
    level.after_ramp = is_ramp(
        std::span(cleaned).subspan(level.begin - before, before + std::min(reach, level.size())),
        before);
  }
  return levels;
}

}  // namespace twinbench::harness
