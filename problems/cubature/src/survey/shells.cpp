#include "shells.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace twinbench::cubature::detail {
namespace {

constexpr std::size_t shell_points = 5;
constexpr std::size_t most_shells = 24;
constexpr double shell_growth = 3;

/// Ever larger boxes about a peak, which grow along one axis, or with -1 along all. Each is given
/// as a peak whose height is the median of a few points in it.
class Shells {
 public:
  Shells(const Box& box, Peak peak, int grown, Points& points) {
    for (bool can_grow = true; can_grow && shells_.size() < most_shells;) {
      Scatter scatter(0);
      for (std::size_t point = 0; point < shell_points; ++point) {
        for (int axis = 0; axis < box.dimensions(); ++axis) {
          const double reach = 2 * peak.width[axis];
          points.push_back(scatter.between(std::max(peak.centre[axis] - reach, box.lower[axis]),
                                           std::min(peak.centre[axis] + reach, box.upper[axis])));
        }
      }
      shells_.push_back(peak);
      can_grow = false;
      for (int axis = 0; axis < box.dimensions(); ++axis) {
        const double most =
            std::max(peak.centre[axis] - box.lower[axis], box.upper[axis] - peak.centre[axis]) / 2;
        if ((grown < 0 || grown == axis) && peak.width[axis] < most) {
          peak.width[axis] = std::min(shell_growth * peak.width[axis], most);
          can_grow = true;
        }
      }
    }
  }

  /// Adds the shells whose mass is a maximum, apart from the first two, which are the peak's own.
  /// False if neither of those is one.
  bool add_maxima(const double*& heights, std::vector<Peak>& found) {
    std::vector<double> masses;
    for (Peak& shell : shells_) {
      std::array<double, shell_points> own{};
      std::ranges::generate(own, [&] { return std::fmax(*heights++, -HUGE_VAL); });
      std::ranges::sort(own);
      shell.height = own[shell_points / 2];
      masses.push_back(shell.mass());
    }
    masses.push_back(-HUGE_VAL);
    constexpr std::size_t own_shells = 2;
    bool has_own_mass = masses[0] >= masses[1];
    // One that still grows after the last shell diverges, and has no scale.
    for (std::size_t shell = 1; shell < std::min(shells_.size(), most_shells - 1); ++shell) {
      if (masses[shell] > masses[shell - 1] && masses[shell] >= masses[shell + 1]) {
        has_own_mass = has_own_mass || shell < own_shells;
        if (shell >= own_shells) {
          found.push_back(shells_[shell]);
        }
      }
    }
    return has_own_mass;
  }

 private:
  std::vector<Peak> shells_;
};

/// Adds the hills of one peak, of which the first is itself if it holds mass of its own.
void add_hills(Probe& probe, const Box& box, const Peak& peak, std::vector<Peak>& hills) {
  Points points;
  std::vector<Shells> all;
  for (int grown = -1; grown < (box.dimensions() > 1 ? box.dimensions() : 0); ++grown) {
    all.emplace_back(box, peak, grown, points);
  }
  const std::vector<double> heights = probe.heights(points);
  const double* next = heights.data();
  std::vector<Peak> wider;
  bool stands_alone = true;
  for (Shells& shells : all) {
    const std::size_t before = wider.size();
    const bool has_own_mass = shells.add_maxima(next, wider);
    stands_alone = stands_alone && (has_own_mass || wider.size() == before);
  }
  if (stands_alone) {
    hills.push_back(peak);
  }
  hills.insert(hills.end(), wider.begin(), wider.end());
}

}  // namespace

std::vector<Peak> hills_of(Probe& probe, const Box& box, Ascent ascent, double least_mass) {
  constexpr std::size_t most_examined = 8;
  constexpr double hidden_by_a_narrow_top = 20;  // as a logarithm of the mass
  const double top =
      ascent.ends.empty() ? 0 : std::ranges::max(ascent.ends, {}, &Peak::mass).mass();
  ascent.trail.insert(ascent.trail.end(), ascent.ends.begin(), ascent.ends.end());
  std::vector<Peak> tops =
      distinct(probe, std::move(ascent.ends), std::min(top, least_mass - hidden_by_a_narrow_top));
  std::vector<Peak> hills;
  for (std::size_t index = 0; index < tops.size(); ++index) {
    if (index < most_examined) {
      follow_ridges(probe, ascent.trail, tops[index]);
      add_hills(probe, box, tops[index], hills);
    } else {
      hills.push_back(tops[index]);
    }
  }
  // Even a negligible one says where a box's mass is, if there is no other.
  const double least =
      hills.empty() ? 0 : std::min(least_mass, std::ranges::max(hills, {}, &Peak::mass).mass());
  std::erase_if(hills, [&](const Peak& hill) { return !(hill.mass() >= least); });
  return hills;
}

}  // namespace twinbench::cubature::detail
