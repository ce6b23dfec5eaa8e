#include "tracking/pairings.hpp"

#include <algorithm>

#include "tracking/noise.hpp"

namespace twinbench::harness {
namespace {

bool is_no_slower(const Pairing& pairing, double threshold) {
  return pairing.verdict == Contrast::same || pairing.verdict == Contrast::faster ||
         (pairing.verdict == Contrast::slower && pairing.ratio.median < 1 + threshold);
}

/// Whether runs without paired rounds have since gone back to the times of before.
bool is_back_to_level(const Series& series, std::span<const PairedPoint> nights, double threshold) {
  const std::vector<double> values = series.values();
  const auto before = std::span(values).first(nights.front().index);
  if (before.empty() || nights.back().index + shortest_level >= values.size()) {
    return false;
  }
  const auto recent = before.last(std::min(before.size(), fewest_points_to_judge));
  return std::ranges::max(std::span(values).last(shortest_level)) <
         median_of({recent.begin(), recent.end()}) * (1 + threshold / 2);
}

}  // namespace

std::span<const PairedPoint> confirmed_slowdown(const Series& series, double threshold) {
  const std::vector<PairedPoint>& all = series.paired;
  std::size_t first = all.size();  // which stands for none
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Pairing& pairing = all[index].pairing;
    if (is_no_slower(pairing, threshold) ||
        (first < index && all[first].pairing.against != pairing.against)) {
      first = all.size();
    }
    if (first == all.size() && pairing.verdict == Contrast::slower &&
        !is_no_slower(pairing, threshold)) {
      first = index;
    }
  }
  const auto nights = std::span(all).subspan(first);
  return nights.empty() || is_back_to_level(series, nights, threshold) ? nights.first(0) : nights;
}

std::optional<std::size_t> point_that_clears(const Series& series, const Change& slowdown) {
  const auto standard =
      std::span(series.points)
          .subspan(slowdown.standard_begin, slowdown.standard_end - slowdown.standard_begin);
  std::optional<std::size_t> found;
  for (const PairedPoint& night : series.paired) {
    const auto is_its_rival = [&](const SeriesPoint& point) {
      return !point.occasion->commit.empty() &&
             night.pairing.against.starts_with(point.occasion->commit);
    };
    if (night.index >= slowdown.index && is_no_slower(night.pairing, 0) &&
        std::ranges::any_of(standard, is_its_rival)) {
      found = night.index;
    }
  }
  return found;
}

}  // namespace twinbench::harness
