#include "analysis/crossover.hpp"

#include <algorithm>
#include <span>

#include "analysis/intervals.hpp"

namespace twinbench::harness {
namespace {

/// The values at which the lead changes, with each bout's ratio taken to be `ratio` of its duel.
/// A time is most often a fixed cost and a cost for each item, so it is the times that are
/// interpolated, and not their ratio.
std::vector<double> roots(std::span<const Bout> bouts, double (*ratio)(const Duel&)) {
  const auto gain = [&](const Bout& bout) {
    return bout.duel.cpu_seconds * (1 - 1 / ratio(bout.duel));
  };
  std::vector<double> found;
  for (std::size_t next = 1; next < bouts.size(); ++next) {
    const Bout& left = bouts[next - 1];
    const Bout& right = bouts[next];
    if ((gain(left) > 0) != (gain(right) > 0)) {
      found.push_back(left.value +
                      (right.value - left.value) * gain(left) / (gain(left) - gain(right)));
    }
  }
  return found;
}

Crossing locate_crossing(std::span<const Bout> bouts) {
  Crossing crossing{bouts.front(), bouts.back(), {}};
  std::vector<double> bounds = roots(bouts, [](const Duel& duel) { return duel.low; });
  std::ranges::copy(roots(bouts, [](const Duel& duel) { return duel.high; }),
                    std::back_inserter(bounds));
  const std::vector<double> likely =
      roots(bouts, [](const Duel& duel) { return duel.ratio.median; });
  crossing.value.median = likely.empty() ? bouts.front().value : estimate_median(likely).median;
  const auto has_interval = [](const Bout& bout) { return bout.duel.ratio.low.has_value(); };
  if (!bounds.empty() && std::ranges::all_of(bouts, has_interval)) {
    crossing.value.low = std::ranges::min(bounds);
    crossing.value.high = std::ranges::max(bounds);
  }
  return crossing;
}

}  // namespace

Contest hold_contest(const Sweep& sweep, Transfers transfers) {
  Contest contest;
  std::optional<std::size_t> last_decided;
  for (const Stop& stop : sweep.stops) {
    const std::optional<Duel> duel = hold_duel(*stop.point, transfers);
    if (!duel) {
      continue;
    }
    contest.bouts.push_back({stop.value, *duel});
    if (duel->winner() == Winner::neither) {
      continue;
    }
    if (last_decided && contest.bouts[*last_decided].duel.winner() != duel->winner()) {
      contest.crossings.push_back(locate_crossing(std::span(contest.bouts).subspan(*last_decided)));
    }
    last_decided = contest.bouts.size() - 1;
  }
  return contest;
}

}  // namespace twinbench::harness
