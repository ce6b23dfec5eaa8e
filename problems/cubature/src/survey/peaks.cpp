#include "peaks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace twinbench::cubature::detail {
namespace {

/// How far below a top a place still tells its spread. Further down, a heavy tail would mislead.
constexpr double deepest_trail = 6;

/// What is climbed is the height plus this, the logarithm of the distances to the finite ends. It
/// keeps a climber inside, and turns a singular end into a hill as wide as its mass.
double barrier(const Box& box, const double* point) {
  constexpr double extreme = 1e100;
  double logarithm = 0;
  double product = 1;
  for (int axis = 0; axis < box.dimensions(); ++axis) {
    for (const double distance : {point[axis] - box.lower[axis], box.upper[axis] - point[axis]}) {
      if (!(distance > 0 && std::abs(point[axis]) < extreme * extreme)) {
        return -HUGE_VAL;
      }
      if (distance < extreme && distance > 1 / extreme) {
        product *= distance;
      } else if (is_finite(distance)) {
        logarithm += std::log(distance);
      }
      if (product > extreme || product < 1 / extreme) {
        logarithm += std::log(std::exchange(product, 1));
      }
    }
  }
  return logarithm + std::log(product);
}

struct Level {
  double height;
  double level;  ///< with the barrier, and -infinity where there is nothing to climb
};

/// Points outside the box are not evaluated.
std::vector<Level> levels_at(Probe& probe, const Box& box, const Points& points) {
  const std::size_t dimensions = box.dimensions();
  std::vector<Level> levels;
  Points inside;
  for (std::size_t first = 0; first < points.size(); first += dimensions) {
    if (levels.emplace_back(Level{-HUGE_VAL, barrier(box, &points[first])}).level > -HUGE_VAL) {
      inside.insert(inside.end(), &points[first], &points[first] + dimensions);
    }
  }
  const std::vector<double> heights = probe.heights(inside);
  const double* next = heights.data();
  for (Level& own : levels) {
    if (own.level > -HUGE_VAL) {
      own.height = std::fmax(*next++, -HUGE_VAL);
      own.level += own.height;
    }
  }
  return levels;
}

/// What the levels one step to either side say about an axis.
struct Slope {
  double move;  ///< toward the top, in steps
  double drop;  ///< over a step from the top. It is 1/2 where the step is the width
};

Slope read_slope(double below, double own, double above) {
  constexpr double longest_move = 100;
  constexpr double steep = 32;
  const double better = std::max(below, above);
  const double uphill = above > below ? 1 : -1;
  if (better == -HUGE_VAL) {
    return {0, steep};
  }
  if (std::min(below, above) == -HUGE_VAL) {
    return better > own ? Slope{2 * uphill, 0.5} : Slope{0, own - better};
  }
  const double drop = own - (below + above) / 2;
  if (drop <= 0) {
    return {above == below ? 0 : 4 * uphill, 0};
  }
  // Beside a jump, the gentler side gives the width.
  return {std::clamp((above - below) / (4 * drop), -longest_move, longest_move),
          better < own ? std::min(drop, 8 * (own - better)) : drop};
}

/// Newton's method along each axis at once, with a search along the joint move, and along the way
/// that it has come, which follows a ridge.
class Climber {
 public:
  static constexpr std::size_t trials = 6;

  Climber(Peak start, Level level)
      : at_(std::move(start)), level_(level.level), earlier_{at_.centre, at_.centre} {
    at_.height = level.height;
  }

  void add_neighbours(Points& points) const {
    const std::size_t dimensions = at_.centre.size();
    for (std::size_t neighbour = 0; neighbour < 2 * dimensions; ++neighbour) {
      points.insert(points.end(), at_.centre.begin(), at_.centre.end());
      points[points.size() - dimensions + neighbour / 2] +=
          (neighbour % 2 == 0 ? -1 : 1) * at_.width[neighbour / 2];
    }
  }

  /// Adds the points to try, unless it is at a top that has ceased to gain mass.
  bool add_trials(const Level* neighbours, Points& points) {
    const std::size_t dimensions = at_.centre.size();
    const std::size_t best =
        std::ranges::max_element(neighbours, neighbours + 2 * dimensions, {}, &Level::level) -
        neighbours;
    std::array<double, max_dimensions> moves{};
    const double best_step = (best % 2 == 0 ? -1 : 1) * at_.width[best / 2];
    bool is_top = neighbours[best].level <= level_;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      const Slope slope =
          read_slope(neighbours[2 * axis].level, level_, neighbours[2 * axis + 1].level);
      moves[axis] = slope.move * at_.width[axis];
      at_.width[axis] *= slope.drop > 0 ? std::clamp(std::sqrt(0.5 / slope.drop), 0.125, 8.0) : 4;
      is_top = is_top && slope.drop > 0.1 && slope.drop < 2.5;
    }
    constexpr double least_gain = 0.02;
    if (is_top && top_ && at_.mass() < top_->mass() + least_gain) {
      return false;
    }
    if (is_top) {
      top_ = at_;
    }
    for (const auto& [ahead, onward] :
         {std::pair(1.0, 0), {0.5, 0}, {0.125, 0}, {0.5, 1}, {0.5, 4}, {0.0, 0}}) {
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        points.push_back(at_.centre[axis] + ahead * moves[axis] +
                         onward * (at_.centre[axis] - earlier_[0][axis]));
      }
    }
    points[points.size() - dimensions + best / 2] += best_step;
    return true;
  }

  void move(const Level* levels, const double* points) {
    const Level* best = std::ranges::max_element(levels, levels + trials, {}, &Level::level);
    std::swap(earlier_[0], earlier_[1]);
    earlier_[1] = at_.centre;
    if (best->level > level_) {
      std::erase_if(trail,
                    [&](const Peak& place) { return place.height < best->height - deepest_trail; });
      if (at_.height >= best->height - deepest_trail) {
        trail.push_back(at_);
      }
      std::copy_n(points + (best - levels) * at_.centre.size(), at_.centre.size(),
                  at_.centre.begin());
      at_.height = best->height;
      level_ = best->level;
    }
  }

  [[nodiscard]] Peak result() const { return top_.value_or(at_); }

  std::vector<Peak> trail;

 private:
  Peak at_;
  double level_;
  std::array<std::vector<double>, 2> earlier_;
  std::optional<Peak> top_;
};

/// From one peak to another, in the first one's widths.
double widths_apart(const Peak& from, const Peak& to) {
  double furthest = 0;
  for (std::size_t axis = 0; axis < from.centre.size(); ++axis) {
    furthest = std::max(furthest, std::abs(to.centre[axis] - from.centre[axis]) / from.width[axis]);
  }
  return furthest;
}

/// Removes and gives the peaks from which no valley lies on the way to `top`.
std::vector<Peak> remove_slopes_of(Probe& probe, const Peak& top, std::vector<Peak>& lower) {
  constexpr std::size_t stops = 5;
  constexpr double shallow = 0.25;
  Points points;
  for (const Peak& peak : lower) {
    const double width = 1 / widths_apart(peak, top);
    for (const double share :
         {0.25, 0.5, 0.75, std::min(2 * width, 0.6), std::min(4 * width, 0.9)}) {
      for (std::size_t axis = 0; axis < top.centre.size(); ++axis) {
        points.push_back(std::lerp(peak.centre[axis], top.centre[axis], share));
      }
    }
  }
  const std::vector<double> heights = probe.heights(points);
  std::vector<Peak> apart;
  std::vector<Peak> slopes;
  for (std::size_t index = 0; index < lower.size(); ++index) {
    const bool rises =
        std::ranges::all_of(std::span(heights).subspan(index * stops, stops),
                            [&](double height) { return height > lower[index].height - shallow; });
    (rises ? slopes : apart).push_back(std::move(lower[index]));
  }
  lower = std::move(apart);
  return slopes;
}

/// The least deviation of a normal that is as high at that place, a little understated.
double spread_to(const Peak& top, const Peak& place, std::size_t axis) {
  return std::abs(place.centre[axis] - top.centre[axis]) /
         std::sqrt(2 * std::abs(top.height - place.height) + 1);
}

}  // namespace

double Peak::mass() const {
  double sum = height;
  for (const double one : width) {
    sum += std::log(one);
  }
  return sum;
}

Ascent climb(Probe& probe, const Box& box, std::vector<Peak> starts) {
  constexpr int most_rounds = 24;
  const std::size_t dimensions = box.dimensions();
  Points points;
  for (const Peak& start : starts) {
    points.insert(points.end(), start.centre.begin(), start.centre.end());
  }
  std::vector<Level> levels = levels_at(probe, box, points);
  std::vector<Climber> climbers;
  for (std::size_t index = 0; index < starts.size(); ++index) {
    if (levels[index].level > -HUGE_VAL) {
      climbers.emplace_back(std::move(starts[index]), levels[index]);
    }
  }
  std::vector<std::size_t> active(climbers.size());
  std::iota(active.begin(), active.end(), 0);
  for (int round = 0; round < most_rounds && !active.empty(); ++round) {
    points.clear();
    for (const std::size_t index : active) {
      climbers[index].add_neighbours(points);
    }
    levels = levels_at(probe, box, points);
    points.clear();
    std::size_t kept = 0;
    for (std::size_t place = 0; place < active.size(); ++place) {
      if (climbers[active[place]].add_trials(&levels[place * 2 * dimensions], points)) {
        active[kept++] = active[place];
      }
    }
    active.resize(kept);
    levels = levels_at(probe, box, points);
    for (std::size_t place = 0; place < kept; ++place) {
      const std::size_t first = place * Climber::trials;
      climbers[active[place]].move(&levels[first], &points[first * dimensions]);
    }
  }
  Ascent ascent;
  for (const Climber& climber : climbers) {
    ascent.ends.push_back(climber.result());
    ascent.trail.insert(ascent.trail.end(), climber.trail.begin(), climber.trail.end());
  }
  return ascent;
}

std::vector<Peak> distinct(Probe& probe, std::vector<Peak> peaks, double least) {
  constexpr std::size_t most_searches = 16;  // for valleys, each of which waits for the device
  std::erase_if(peaks, [&](const Peak& peak) { return !(peak.mass() >= least); });
  std::ranges::stable_sort(peaks, {}, &Peak::height);
  std::vector<Peak> tops;
  while (!peaks.empty()) {
    tops.push_back(std::move(peaks.back()));
    peaks.pop_back();
    std::erase_if(peaks, [&](const Peak& peak) { return widths_apart(peak, tops.back()) < 1; });
    if (tops.size() <= most_searches) {
      remove_slopes_of(probe, tops.back(), peaks);
    }
  }
  return tops;
}

std::vector<Peak> rises_beyond(const std::vector<Peak>& peaks, std::span<const double> points,
                               std::span<const double> heights) {
  constexpr double nearest_widths = 4;
  constexpr double rings_in_doubling = 2;
  const std::size_t dimensions = points.size() / heights.size();
  std::map<int, Peak> highest_in_ring;
  Peak place{};
  for (std::size_t point = 0; point < heights.size(); ++point) {
    const auto centre = points.subspan(point * dimensions, dimensions);
    place.centre.assign(centre.begin(), centre.end());
    const Peak& nearest = *std::ranges::min_element(
        peaks, {}, [&](const Peak& peak) { return widths_apart(peak, place); });
    if (const double apart = widths_apart(nearest, place);
        apart >= nearest_widths && is_finite(apart)) {
      const double height = std::fmax(heights[point], -HUGE_VAL);
      const auto [ring, is_new] =
          highest_in_ring.try_emplace(static_cast<int>(rings_in_doubling * std::log2(apart)));
      if (is_new || height > ring->second.height) {
        ring->second = {place.centre, nearest.width, height};
      }
    }
  }
  std::vector<Peak> starts;
  double inner = HUGE_VAL;
  for (const auto& [ring, highest] : highest_in_ring) {
    if (highest.height > std::exchange(inner, highest.height) + 1) {
      starts.push_back(highest);
    }
  }
  return starts;
}

void follow_ridges(Probe& probe, const std::vector<Peak>& trail, Peak& top) {
  constexpr double noticeably = 1.5;
  std::vector<Peak> far;
  std::ranges::copy_if(trail, std::back_inserter(far), [&](const Peak& place) {
    bool is_far = false;
    for (int axis = 0; axis < probe.dimensions(); ++axis) {
      is_far = is_far || spread_to(top, place, axis) > noticeably * top.width[axis];
    }
    return is_far && place.height >= top.height - deepest_trail;
  });
  top.spread.resize(top.width.size());
  // On a ridge, the same distance along one axis alone leads far lower.
  const std::vector<Peak> slopes = remove_slopes_of(probe, top, far);
  const std::size_t dimensions = top.centre.size();
  Points points;
  for (const Peak& place : slopes) {
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      points.insert(points.end(), top.centre.begin(), top.centre.end());
      points[points.size() - dimensions + axis] = place.centre[axis];
    }
  }
  const std::vector<double> heights = probe.heights(points);
  for (std::size_t at = 0; at < heights.size(); ++at) {
    const Peak& place = slopes[at / dimensions];
    if (double& spread = top.spread[at % dimensions]; heights[at] < place.height - 1) {
      spread = std::max(spread, spread_to(top, place, at % dimensions));
    }
  }
}

}  // namespace twinbench::cubature::detail
