#include "tracking/flips.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "tracking/noise.hpp"

namespace twinbench::harness {
namespace {

/// How many of the sorted values go in the lower of two groups, so that the distances from their
/// groups' medians are least. Each group has at least `fewest`.
std::size_t best_split(const std::vector<double>& sorted, std::size_t fewest) {
  std::vector<double> sums(sorted.size() + 1, 0);
  std::partial_sum(sorted.begin(), sorted.end(), sums.begin() + 1);
  const auto spread = [&](std::size_t begin, std::size_t end) {
    const std::size_t half = (end - begin) / 2;
    return (sums[end] - sums[end - half]) - (sums[begin + half] - sums[begin]);
  };
  const auto cost = [&](std::size_t split) {
    return spread(0, split) + spread(split, sorted.size());
  };
  std::size_t best = fewest;
  for (std::size_t split = fewest; split + fewest <= sorted.size(); ++split) {
    best = cost(split) < cost(best) ? split : best;
  }
  return best;
}

}  // namespace

std::optional<Flips> find_flips(std::span<const double> values, double least_gap) {
  constexpr std::size_t window = 120;
  constexpr std::size_t fewest_flips = 5;
  constexpr std::size_t settling_points = 10;

  values = values.last(std::min(window, values.size()));
  const std::size_t fewest = std::max<std::size_t>(4, values.size() / 8);
  if (values.size() < 2 * fewest) {
    return std::nullopt;
  }
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const std::size_t split = best_split(sorted, fewest);
  const auto lower = std::span(sorted).first(split);
  const auto upper = std::span(sorted).subspan(split);
  Flips flips{median_of({lower.begin(), lower.end()}), median_of({upper.begin(), upper.end()})};
  const double gap = flips.high - flips.low;
  const double deviation = std::max(robust_deviation(lower), robust_deviation(upper));
  // The two halves of normal noise are 2.3 of their deviations apart, and more by chance if few.
  const double deviations_apart = 3.2 + 40 / static_cast<double>(values.size());
  if (gap < least_gap || gap < deviations_apart * deviation) {
    return std::nullopt;
  }

  const double reach = std::min(gap / 3, std::max(4 * deviation, least_gap));
  std::array<std::size_t, 2> longest_stay{};
  std::array<std::size_t, 2> visits{};
  std::size_t side = 0;
  std::size_t stay = 0;
  std::size_t elsewhere = 0;
  for (const double value : values) {
    const std::size_t nearer = value > flips.low + gap / 2 ? 1 : 0;
    if (std::abs(value - (nearer == 1 ? flips.high : flips.low)) > reach) {
      ++elsewhere;
      continue;
    }
    if (nearer != side && stay > 0) {
      longest_stay.at(side) = std::max(longest_stay.at(side), stay);
      ++flips.count;
      stay = 0;
    }
    side = nearer;
    ++stay;
    ++visits.at(side);
    elsewhere = 0;
  }
  const bool settled = stay > std::max(settling_points, 2 * longest_stay.at(side));
  if (flips.count < fewest_flips || std::ranges::min(visits) < fewest || settled ||
      elsewhere >= shortest_level) {
    return std::nullopt;
  }
  return flips;
}

}  // namespace twinbench::harness
