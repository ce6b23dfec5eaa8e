#include "survey.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "shells.hpp"

namespace twinbench::cubature::detail {
namespace {

class Surveyor {
 public:
  Surveyor(Probe& probe, const Box& box, const Plan& plan)
      : probe_(probe),
        box_(box),
        dimensions_(plan.dimensions),
        scrutiny_(plan.scrutiny),
        negligible_(std::log(std::max(1e-4 * plan.options.rtol, 1e-16))),
        scatter_(scrutiny_) {}

  Survey run() && {
    constexpr std::size_t first_points = 4096;
    constexpr std::size_t most_empty_scans = 32;
    constexpr std::size_t most_scans_near_peaks = 3;
    // The cost of a climb grows with the square of the dimensions.
    const std::size_t climbers =
        scrutiny_ * std::clamp<std::size_t>(4096 / (dimensions_ * dimensions_), 16,
                                            48 * std::min<std::size_t>(dimensions_, 4));
    for (std::size_t scan = 0; scan < most_empty_scans && survey_.peaks.empty(); ++scan) {
      explore(scrutiny_ * first_points, climbers / 3, [&] { draw_anywhere(); });
    }
    std::size_t known = 0;
    for (std::size_t scan = 0; scan < most_scans_near_peaks && survey_.peaks.size() > known;
         ++scan) {
      known = survey_.peaks.size();
      explore(8 * climbers, climbers, [&] { draw_near_a_peak(); });
      // The few points that have met a far hill are seldom among those chosen to climb.
      if (auto starts = rises_beyond(survey_.peaks, survey_.points, survey_.heights);
          !starts.empty()) {
        add_peaks(climb(probe_, box_, std::move(starts)));
      }
    }
    return std::move(survey_);
  }

 private:
  /// Mostly such as people's models have, and now and then any.
  double draw_scale() {
    return std::exp2(scatter_.next() < 0.7 ? scatter_.between(-1, 10) : scatter_.between(-24, 40));
  }

  /// Within `reach` of `origin` and inside the box.
  void draw_coordinate(std::size_t axis, double origin, double reach) {
    constexpr double steps_in_reach = 128;
    const double from = std::max(origin - reach, box_.lower[axis]);
    const double to = std::min(origin + reach, box_.upper[axis]);
    survey_.points.push_back(scatter_.between(from, to));
    steps_.push_back((to - from) / steps_in_reach);
  }

  void draw_anywhere() {
    constexpr double wide = 16;
    const double kind = scatter_.next();
    const double common = draw_scale();
    for (std::size_t axis = 0; axis < dimensions_; ++axis) {
      const double lower = box_.lower[axis];
      const double upper = box_.upper[axis];
      if (const double span = upper - lower; span < wide || (is_finite(span) && kind < 0.25)) {
        draw_coordinate(axis, lower, span);
        continue;
      }
      const double choice = scatter_.next();
      const double end = choice < 0.1 ? lower : upper;
      const double origin = choice < 0.2 && is_finite(end) ? end : std::clamp(0.0, lower, upper);
      draw_coordinate(axis, origin, kind < 0.7 ? common : draw_scale());
    }
  }

  /// A normal is 0 in double from about 38 widths on, so another one shows from there.
  void draw_near_a_peak() {
    const auto chosen =
        static_cast<std::size_t>(scatter_.between(0, static_cast<double>(survey_.peaks.size())));
    const Peak& peak = survey_.peaks[chosen];
    const double widths = std::exp2(scatter_.between(2, 5 + 6 / static_cast<double>(dimensions_)));
    for (std::size_t axis = 0; axis < dimensions_; ++axis) {
      draw_coordinate(axis, peak.centre[axis], widths * peak.extent(static_cast<int>(axis)));
    }
  }

  /// Climbs from a few of the highest new points, and from any of the others. Those serve better
  /// than the next highest, which lie on the same hill.
  template <class Draw>
  void explore(std::size_t count, std::size_t climbers, const Draw& draw) {
    const std::size_t first = survey_.points.size();
    steps_.clear();
    for (std::size_t point = 0; point < count; ++point) {
      draw();
    }
    const std::span<const double> points = std::span(survey_.points).subspan(first);
    const std::vector<double> heights = probe_.heights(points);
    std::vector<std::size_t> alive;
    for (std::size_t point = 0; point < count; ++point) {
      if (heights[point] > -HUGE_VAL) {
        alive.push_back(point);
      }
    }
    std::vector<std::size_t> highest(std::min(climbers / 8 + 1, alive.size()));
    std::ranges::partial_sort_copy(alive, highest, [&](std::size_t left, std::size_t right) {
      return std::pair(heights[left], left) > std::pair(heights[right], right);
    });
    alive.resize(std::min(alive.size(), climbers));
    alive.insert(alive.end(), highest.begin(), highest.end());
    std::vector<Peak> starts;
    for (const std::size_t point : alive) {
      const double* centre = &points[point * dimensions_];
      const double* step = &steps_[point * dimensions_];
      starts.push_back({{centre, centre + dimensions_}, {step, step + dimensions_}, 0});
    }
    if (!starts.empty()) {
      survey_.heights.insert(survey_.heights.end(), heights.begin(), heights.end());
      add_peaks(climb(probe_, box_, std::move(starts)));
    } else {
      survey_.points.resize(first);
    }
  }

  void add_peaks(Ascent ascent) {
    ascent.ends.insert(ascent.ends.end(), survey_.peaks.begin(), survey_.peaks.end());
    trail_.insert(trail_.end(), ascent.trail.begin(), ascent.trail.end());
    ascent.trail = trail_;
    std::vector<Peak> peaks = hills_of(probe_, box_, std::move(ascent), survey_.least_mass);
    for (const Peak& peak : peaks) {
      survey_.top_mass = std::max(survey_.top_mass, peak.mass());
    }
    survey_.least_mass = survey_.top_mass + negligible_;
    std::erase_if(peaks, [&](const Peak& peak) { return peak.mass() < survey_.least_mass; });
    survey_.peaks = std::move(peaks);
  }

  Probe& probe_;
  const Box& box_;
  std::size_t dimensions_;
  std::size_t scrutiny_;
  double negligible_;
  Scatter scatter_;
  Survey survey_;
  std::vector<Peak> trail_;
  std::vector<double> steps_;  ///< a first one for each coordinate of the newest points
};

}  // namespace

Survey survey_of(Probe& probe, const Box& box, const Plan& plan) {
  return Surveyor(probe, box, plan).run();
}

}  // namespace twinbench::cubature::detail
