#include "bad_points.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace twinbench::cubature::detail {
namespace {

/// The length along an axis beside which a distance counts as small.
double scale_at(const Box& hull, int axis) {
  const double span = hull.upper[axis] - hull.lower[axis];
  return is_finite(span) ? span : 1;
}

/// Whether the integrand grows without bound toward the plane, away from the point too.
bool is_singular_plane(Probe& probe, const Piece& piece, std::span<const double> where, int axis) {
  constexpr double far = 1e-4;
  constexpr double near = 1e-9;
  constexpr double growth = 0.4;  // in height; a logarithm's is twice that
  const Box hull = piece.hull();
  const double reach =
      std::min(where[axis] - piece.box.lower[axis], piece.box.upper[axis] - where[axis]);
  if (!(reach > far * scale_at(hull, axis))) {
    return false;
  }
  Scatter scatter(axis);
  std::vector<double> point(where.begin(), where.end());
  for (int other = 0; other < hull.dimensions(); ++other) {
    const double step = 0.1 * scatter.between(0.5, 1) * scale_at(hull, other);
    point[other] += point[other] + step < piece.box.upper[other] ? step : -step;
  }
  Points points;
  for (const double distance : {far, near, -far, -near}) {
    point[axis] = where[axis] + distance * scale_at(hull, axis);
    points.insert(points.end(), point.begin(), point.end());
  }
  const std::vector<double> heights = probe.heights(points);
  return heights[1] > heights[0] + growth || heights[3] > heights[2] + growth;
}

bool contains(const Box& box, const double* point) {
  bool inside = true;
  for (int axis = 0; axis < box.dimensions(); ++axis) {
    inside = inside && point[axis] >= box.lower[axis] && point[axis] <= box.upper[axis];
  }
  return inside;
}

/// The hull, widened to every scanned point of the piece around which there is mass that counts.
Box living_part(const Survey& survey, const Piece& piece, const Peak& top) {
  constexpr double dead = 40;  // below the top mass, as a logarithm
  Box living = piece.hull();
  for (std::size_t index = 0; index < survey.heights.size(); ++index) {
    const double* point = &survey.points[index * living.dimensions()];
    double mass = survey.heights[index];
    for (int axis = 0; axis < living.dimensions(); ++axis) {
      mass += std::log(std::max(std::abs(point[axis] - top.centre[axis]), top.width[axis]));
    }
    for (int axis = 0;
         axis < living.dimensions() && mass > survey.top_mass - dead && contains(piece.box, point);
         ++axis) {
      living.lower[axis] = std::min(living.lower[axis], point[axis]);
      living.upper[axis] = std::max(living.upper[axis], point[axis]);
    }
  }
  return living;
}

/// By how much a box must grow about the centre to reach the point.
double growth_to(const Box& box, const std::vector<double>& centre, const double* point) {
  double growth = 0;
  for (int axis = 0; axis < box.dimensions(); ++axis) {
    const double end = point[axis] < centre[axis] ? box.lower[axis] : box.upper[axis];
    growth = std::max(growth, (point[axis] - centre[axis]) / (end - centre[axis]));
  }
  return growth;
}

}  // namespace

bool is_isolated(Probe& probe, const Piece& piece, std::span<const double> where) {
  constexpr int neighbours = 16;
  constexpr double nearby = 1e-6;
  const Box hull = piece.hull();
  Scatter scatter(0);
  Points points;
  for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
    for (int axis = 0; axis < hull.dimensions(); ++axis) {
      const double reach = nearby * std::max(scale_at(hull, axis), std::abs(where[axis]));
      points.push_back(scatter.between(std::max(where[axis] - reach, piece.box.lower[axis]),
                                       std::min(where[axis] + reach, piece.box.upper[axis])));
    }
  }
  return std::ranges::all_of(probe.values(points), [](double one) { return std::isfinite(one); });
}

std::vector<Piece> step_around(Probe& probe, Piece piece, std::span<const double> where,
                               double least_mass) {
  constexpr int most_skews = 3;
  for (int axis = 0; axis < piece.box.dimensions(); ++axis) {
    if (is_singular_plane(probe, piece, where, axis)) {
      return halves_of(probe, piece, axis, where[axis], least_mass);
    }
  }
  return ++piece.skews <= most_skews ? std::vector{std::move(piece)} : std::vector<Piece>{};
}

std::vector<Piece> cut_off_tails(const Survey& survey, Piece piece, std::span<const double> where) {
  constexpr double least_growth = 1.5;
  constexpr double short_of_it = 0.8;
  if (piece.peaks.empty()) {
    return {};
  }
  const Peak& top = piece.peaks.front();
  const Box living = living_part(survey, piece, top);
  double growth = growth_to(living, top.centre, where.data());
  for (std::size_t index = 0; index < survey.heights.size(); ++index) {
    const double* point = &survey.points[index * where.size()];
    if (std::isnan(survey.heights[index]) && contains(piece.box, point)) {
      growth = std::min(growth, growth_to(living, top.centre, point));
    }
  }
  if (!(growth >= least_growth)) {
    return {};
  }
  for (int axis = 0; axis < living.dimensions(); ++axis) {
    const auto grown = [&](double end) {
      return std::lerp(top.centre[axis], end, short_of_it * growth);
    };
    piece.box.lower[axis] = std::max(piece.box.lower[axis], grown(living.lower[axis]));
    piece.box.upper[axis] = std::min(piece.box.upper[axis], grown(living.upper[axis]));
  }
  std::erase_if(piece.peaks,
                [&](const Peak& peak) { return !contains(piece.box, peak.centre.data()); });
  return {std::move(piece)};
}

}  // namespace twinbench::cubature::detail
