#include "pieces.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "shells.hpp"

namespace twinbench::cubature::detail {
namespace {

struct Cut {
  int axis = -1;
  double plane = 0;
  double score = 0;
};

double share_of_hull(const Peak& peak, const Box& hull) {
  double share = 1;
  for (int axis = 0; axis < hull.dimensions(); ++axis) {
    share *= std::min(4 * peak.extent(axis) / (hull.upper[axis] - hull.lower[axis]), 1.0);
  }
  return share;
}

/// Either each peak is hard to miss, or together they fill the hull, as the lobes of a wave do.
bool are_all_visible(const Piece& piece, const Box& hull) {
  double least = 1;
  double sum = 0;
  for (const Peak& peak : piece.peaks) {
    least = std::min(least, share_of_hull(peak, hull));
    sum += share_of_hull(peak, hull);
  }
  constexpr std::size_t many = 8;
  return least > 0.25 || (piece.peaks.size() >= many && sum > 0.125 && least > sum / 1000);
}

/// In the gap between peaks that is widest for their widths.
Cut cut_in_a_gap(std::vector<Peak> peaks, int dimensions) {
  Cut best;
  for (int axis = 0; axis < dimensions; ++axis) {
    const auto edge = [axis](const Peak& peak, int side) {
      return peak.centre[axis] + 2 * side * peak.extent(axis);
    };
    std::ranges::stable_sort(peaks, {}, [&](const Peak& peak) { return edge(peak, -1); });
    const Peak* last = &peaks.front();
    for (const Peak& next : peaks) {
      const double widths = last->extent(axis) + next.extent(axis);
      if (const double score = (edge(next, -1) - edge(*last, 1)) / widths; score > best.score) {
        best = {axis, edge(*last, 1) + score * last->extent(axis), score};
      }
      last = edge(next, 1) > edge(*last, 1) ? &next : last;
    }
  }
  return best;
}

/// Beside the narrowest peak, where it lies on a wide one.
Cut cut_beside_narrowest(const Piece& piece, const Box& hull) {
  constexpr double clear = 7;  // widths, beyond which a normal has 1e-12 of its mass
  const Peak& peak = *std::ranges::min_element(
      piece.peaks, {}, [&](const Peak& one) { return share_of_hull(one, hull); });
  Cut best{.score = 2 * clear};
  for (int axis = 0; axis < hull.dimensions(); ++axis) {
    for (const double end : {hull.lower[axis], hull.upper[axis]}) {
      const double widths = (end - peak.centre[axis]) / peak.extent(axis);
      if (std::abs(widths) > best.score) {
        best = {axis, peak.centre[axis] + std::copysign(clear, widths) * peak.extent(axis),
                std::abs(widths)};
      }
    }
  }
  return best;
}

double top_mass_of(const Piece& piece) {
  double top = -HUGE_VAL;
  for (const Peak& peak : piece.peaks) {
    top = std::max(top, peak.mass());
  }
  return top;
}

/// `from` and `to` are the hull's.
Change change_for(double lower, double upper, double from, double to) {
  const double span = upper - lower;
  const double radius = to / 2 - from / 2;
  if (is_finite(span) && radius >= span / 8) {
    return {Change::interval, lower, span, upper};
  }
  const double scale = is_finite(radius) && radius > 0 ? radius : 1;
  if (is_finite(lower) && from == lower) {
    return {Change::half_line, lower, scale, 0};
  }
  if (is_finite(upper) && to == upper) {
    return {Change::half_line, upper, -scale, 0};
  }
  return is_finite(radius) ? Change{Change::line, from + radius, 1.5 * scale, 0}
                           : Change{Change::line, 0, 1, 0};
}

/// The last working coordinate, on the way from the middle to `end`, that is within the bounds.
double working_end(const Change& change, double lower, double upper, double end) {
  const auto is_inside = [&](double u) {
    const double position = unfold(change, u).position;
    return position >= lower && position <= upper;
  };
  if (change.form == Change::interval || is_inside(end)) {
    return end;
  }
  double inside = 1 - end;
  const bool rises = (end == 1) == (change.scale > 0);
  constexpr int bisections = 64;
  for (int step = 0; step < bisections; ++step) {
    const double middle = (inside + end) / 2;
    const double position = unfold(change, middle).position;
    const bool is_short = rises ? position <= upper : position >= lower;
    (is_short ? inside : end) = middle;
  }
  return inside;
}

}  // namespace

Box Piece::hull() const {
  Box hull = peaks.empty() ? box : Box{box.upper, box.lower};
  for (const Peak& peak : peaks) {
    for (int axis = 0; axis < box.dimensions(); ++axis) {
      const double reach = 2 * peak.extent(axis);
      hull.lower[axis] = std::clamp(peak.centre[axis] - reach, box.lower[axis], hull.lower[axis]);
      hull.upper[axis] = std::clamp(peak.centre[axis] + reach, hull.upper[axis], box.upper[axis]);
    }
  }
  return hull;
}

Count Piece::points_for_ridges() const {
  constexpr double noticeably = 1.5;
  double thinnest = 1;
  for (const Peak& peak : peaks) {
    double thinness = 1;
    for (int axis = 0; axis < box.dimensions(); ++axis) {
      const double ratio =
          std::min(peak.extent(axis), box.upper[axis] - box.lower[axis]) / peak.width[axis];
      thinness *= ratio > noticeably ? ratio : 1;
    }
    thinnest = std::max(thinnest, thinness);
  }
  const bool has_ridge = thinnest > 2 * noticeably && box.dimensions() > 1;
  return has_ridge ? static_cast<Count>(
                         std::clamp(std::ldexp(thinnest, 9 + box.dimensions()), 0x1p17, 0x1p23))
                   : 0;
}

std::pair<Piece, double> whole_piece(const Box& box) {
  Piece whole{box};
  double sign = 1;
  for (int axis = 0; axis < box.dimensions(); ++axis) {
    if (box.lower[axis] >= box.upper[axis]) {
      sign *= box.lower[axis] == box.upper[axis] ? 0 : -1;
      std::swap(whole.box.lower[axis], whole.box.upper[axis]);
    }
  }
  return {std::move(whole), sign};
}

bool is_unbounded(const Box& box) {
  return !std::ranges::all_of(box.lower, [](double one) { return std::isfinite(one); }) ||
         !std::ranges::all_of(box.upper, [](double one) { return std::isfinite(one); });
}

std::vector<Piece> halves_of(Probe& probe, const Piece& piece, int axis, double plane,
                             double least_mass) {
  std::vector<Piece> halves{piece, piece};
  halves[0].box.upper[axis] = halves[1].box.lower[axis] = plane;
  for (Piece& half : halves) {
    const double lower = half.box.lower[axis];
    const double upper = half.box.upper[axis];
    for (Peak& start : half.peaks) {
      start.width[axis] = std::min(start.width[axis], (upper - lower) / 4);
      const double margin = start.width[axis] / 4;
      if (!(start.centre[axis] > lower && start.centre[axis] < upper)) {
        start.centre[axis] = plane == lower ? plane + margin : plane - margin;
        start.width[axis] = margin / 2;
      }
    }
    half.peaks =
        hills_of(probe, half.box, climb(probe, half.box, std::move(half.peaks)), least_mass);
  }
  return halves;
}

std::vector<Piece> divide(Probe& probe, Piece whole, double least_mass) {
  constexpr std::size_t most_pieces = 512;
  std::vector<Piece> pieces{std::move(whole)};
  for (std::size_t index = 0; index < pieces.size() && pieces.size() < most_pieces;) {
    const Box hull = pieces[index].hull();
    Cut cut;
    if (!are_all_visible(pieces[index], hull)) {
      cut = cut_in_a_gap(pieces[index].peaks, hull.dimensions());
      cut = cut.axis >= 0 ? cut : cut_beside_narrowest(pieces[index], hull);
    }
    if (cut.axis < 0 || !(cut.plane > hull.lower[cut.axis] && cut.plane < hull.upper[cut.axis])) {
      ++index;
      continue;
    }
    std::vector<Piece> halves = halves_of(probe, pieces[index], cut.axis, cut.plane, least_mass);
    pieces[index] = std::move(halves[0]);
    pieces.push_back(std::move(halves[1]));
  }
  std::ranges::stable_sort(pieces, std::greater(), top_mass_of);
  return pieces;
}

void choose_changes(const Piece& piece, std::vector<Change>& changes) {
  const Box hull = piece.hull();
  Scatter scatter(piece.skews);
  changes.clear();
  for (int axis = 0; axis < hull.dimensions(); ++axis) {
    changes.push_back(change_for(piece.box.lower[axis], piece.box.upper[axis], hull.lower[axis],
                                 hull.upper[axis]));
    changes.back().skew = piece.skews > 0 ? scatter.between(0.8, 1.25) : 1;
  }
}

Domain domain_of(const Box& box, std::span<const Change> changes) {
  Domain domain{box.dimensions(), 0, changes.data(), {}, {}};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const Change& change = changes[axis];
    const double lower = box.lower[axis];
    const double upper = box.upper[axis];
    const bool is_changed = change.form != Change::interval || change.is_bent() || change.skew != 1;
    domain.changed |= is_changed ? 1U << axis : 0;
    domain.lower[axis] = is_changed ? working_end(change, lower, upper, 0) : lower;
    domain.upper[axis] = is_changed ? working_end(change, lower, upper, 1) : upper;
  }
  return domain;
}

}  // namespace twinbench::cubature::detail
