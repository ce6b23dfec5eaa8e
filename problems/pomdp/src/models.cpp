#include <twinbench/common/math.hpp>
#include <twinbench/pomdp/rocksample.hpp>
#include <twinbench/pomdp/tiger.hpp>

#include <numbers>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include "require.hpp"

namespace twinbench::pomdp {
namespace {

using detail::checked_fraction;
using detail::checked_reward;

std::string name_of(Cell cell) {
  return '(' + std::to_string(cell.x) + ", " + std::to_string(cell.y) + ')';
}

std::uint32_t checked_cell(const std::string& what, Cell cell, int size) {
  if (cell.x < 0 || cell.x >= size || cell.y < 0 || cell.y >= size) {
    throw std::invalid_argument(what + " at " + name_of(cell) +
                                " is off the grid, whose cells run from 0 to " +
                                std::to_string(size - 1));
  }
  return RockSample::max_size - size + cell.x + 16 * cell.y;
}

/// The best of the policies that listen until one side leads by so much. The lead is a walk between
/// two barriers, so the discounted chances of reaching each follow from a recurrence.
std::uint32_t best_lead(const TigerParameters& tiger) {
  constexpr std::uint32_t most = 200;
  constexpr std::uint32_t never = 1U << 30;
  const double discount = std::clamp(tiger.discount, 1e-3, 0.9999);
  const double right = std::max(tiger.accuracy, 1 - tiger.accuracy);
  const auto [worse, better] = std::minmax(tiger.tiger_reward, tiger.escape_reward);
  const double listening = tiger.listen_reward / (1 - discount);
  std::uint32_t best = never;
  double highest = listening;
  double odds = 1;  // of the wrong barrier over the right one
  // One over the discounted chance of the right barrier, at this lead and the next.
  std::array<double, 2> inverse{2, 1 / (discount * right)};
  for (std::uint32_t lead = 0; lead <= most && inverse[0] < 1e100;
       ++lead, odds *= (1 - right) / right) {
    const double reached = (1 + odds) / inverse[0];
    const double value = (listening * (1 - reached) + (better + odds * worse) / inverse[0]) /
                         (1 - discount * reached);
    best = value > highest ? lead : best;
    highest = std::max(highest, value);
    inverse = {inverse[1], (inverse[1] / discount - (1 - right) * inverse[0]) / right};
  }
  return best;
}

/// What it earns to check the rocks in this order with a perfect sensor, and fetch each good one.
double worth_of(const std::vector<std::uint32_t>& tour, const RockSampleParameters& grid,
                const std::vector<double>& powers) {
  std::array<double, RockSample::max_rocks + 1> later{};  // from the start, and from each rock
  for (std::size_t stop = tour.size() + 1; stop-- > 0;) {
    const Cell here = stop == 0 ? grid.start : grid.rocks[tour[stop - 1]];
    double weight = 1;
    for (std::size_t next = stop; next < tour.size(); ++next) {
      const Cell rock = grid.rocks[tour[next]];
      weight *= grid.discount;
      later[stop] += weight * grid.good_probability *
                     powers[std::abs(rock.x - here.x) + std::abs(rock.y - here.y)] *
                     (grid.good_reward + grid.discount * later[next + 1]);
      weight *= 1 - grid.good_probability;
    }
    later[stop] += weight * powers[grid.size - 1 - here.x] * grid.exit_reward;
  }
  return later[0];
}

/// Takes the rocks from west to east, and then moves one at a time while that earns more.
std::vector<std::uint32_t> plan_tour(const RockSampleParameters& grid) {
  std::vector<double> powers{1};
  while (std::ssize(powers) < 2 * std::ptrdiff_t{grid.size}) {
    powers.push_back(powers.back() * grid.discount);
  }
  std::vector<std::uint32_t> tour(grid.rocks.size());
  std::iota(tour.begin(), tour.end(), 0);
  std::ranges::stable_sort(tour, {}, [&](std::uint32_t rock) { return grid.rocks[rock].x; });
  std::vector<std::uint32_t> changed;
  double best = worth_of(tour, grid, powers);
  for (bool improved = true; std::exchange(improved, false);) {
    for (std::ptrdiff_t from = 0; from < std::ssize(tour); ++from) {
      for (std::ptrdiff_t to = 0; to < std::ssize(tour); ++to) {
        changed = tour;
        changed.erase(changed.begin() + from);
        changed.insert(changed.begin() + to, tour[from]);
        if (const double worth = worth_of(changed, grid, powers); worth > best) {
          best = worth;
          tour = changed;
          improved = true;
        }
      }
    }
  }
  return tour;
}

}  // namespace

Tiger::Tiger(const TigerParameters& parameters)
    : discount(static_cast<float>(checked_fraction("discount", parameters.discount))),
      accuracy_(checked_fraction("accuracy", parameters.accuracy)),
      listen_reward_(checked_reward("listen_reward", parameters.listen_reward)),
      tiger_reward_(checked_reward("tiger_reward", parameters.tiger_reward)),
      escape_reward_(checked_reward("escape_reward", parameters.escape_reward)),
      enough_lead_(best_lead(parameters)),
      misleads_((parameters.accuracy < 0.5) != (parameters.tiger_reward > parameters.escape_reward)
                    ? 1
                    : 0) {}

RockSampleParameters rocksample_11_11() {
  return {
      .size = 11,
      .start = {0, 5},
      .rocks = {
          {0, 3}, {0, 7}, {1, 8}, {2, 4}, {3, 3}, {3, 8}, {4, 3}, {5, 8}, {6, 1}, {9, 3}, {9, 9}}};
}

RockSampleParameters rocksample_15_15() {
  return {.size = 15,
          .start = {0, 7},
          .rocks = {{11, 9},
                    {7, 8},
                    {8, 3},
                    {1, 0},
                    {7, 13},
                    {7, 7},
                    {1, 3},
                    {9, 8},
                    {13, 0},
                    {1, 5},
                    {3, 1},
                    {3, 4},
                    {14, 1},
                    {6, 12},
                    {2, 5}}};
}

RockSample::RockSample(const RockSampleParameters& parameters)
    : actions(static_cast<int>(first_check + parameters.rocks.size())),
      discount(static_cast<float>(checked_fraction("discount", parameters.discount))),
      good_(checked_fraction("good_probability", parameters.good_probability)),
      good_reward_(checked_reward("good_reward", parameters.good_reward)),
      bad_reward_(checked_reward("bad_reward", parameters.bad_reward)),
      exit_reward_(checked_reward("exit_reward", parameters.exit_reward)),
      blocked_reward_(0 - checked_reward("penalty", parameters.penalty)) {
  const int size = parameters.size;
  detail::require_range("size", size, 1, max_size);
  detail::require_range("the number of rocks", static_cast<double>(parameters.rocks.size()), 0,
                        max_rocks);
  detail::require_range("half_efficiency_distance", parameters.half_efficiency_distance, 1e-9, 1e9);
  start_ = checked_cell("the start", parameters.start, size);

  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      cells_[exit_column - size + x + 16 * y] = (y + 1 < size ? 1U << north : 0) | 1U << east |
                                                (y > 0 ? 1U << south : 0) |
                                                (x > 0 ? 1U << west : 0);
      const double halvings = std::sqrt(x * x + y * y) / parameters.half_efficiency_distance;
      sensor_[x + 16 * y] = Chance((1 + math::exp(-halvings * std::numbers::ln2)) / 2).threshold;
    }
  }
  std::uint32_t check = first_check;
  for (const Cell rock : parameters.rocks) {
    const std::uint32_t cell = checked_cell("the rock", rock, size);
    if ((cells_[cell] >> sample) != 0) {
      throw std::invalid_argument("two rocks are at " + name_of(rock));
    }
    cells_[cell] |= 1U << sample | 1U << check;
    rocks_ |= 1U << check;
    for (std::uint32_t line = 0; line < 16; ++line) {
      beyond_[north][line] |= line < cell >> 4 ? 1U << check : 0;
      beyond_[east][line] |= line < (cell & 15) ? 1U << check : 0;
      beyond_[south][line] |= line > cell >> 4 ? 1U << check : 0;
      beyond_[west][line] |= line > (cell & 15) ? 1U << check : 0;
    }
    checked_cells_[check++] = cell;
  }
  trusted_ = good_reward_ > 0 && bad_reward_ <= 0 && exit_reward_ >= 0 ? ~0U : 0;
  const std::vector<std::uint32_t> tour = plan_tour(parameters);
  for (std::size_t place = 0; place < tour.size(); ++place) {
    for (std::size_t digit = 0; digit < std::size(tour_); ++digit) {
      tour_[digit] |= (place >> (std::size(tour_) - 1 - digit) & 1) == 0
                          ? 1U << (first_check + tour[place])
                          : 0;
    }
  }
}

}  // namespace twinbench::pomdp
