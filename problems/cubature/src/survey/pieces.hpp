// Cutting a box between its peaks, and changing the variables so that the methods see each.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "peaks.hpp"

namespace twinbench::cubature::detail {

/// Its bounds are in rising order.
struct Piece {
  Box box;
  std::vector<Peak> peaks{};
  int skews = 0;  ///< how often a bad point has moved its nodes

  /// What its peaks span, to two widths from each. Without any, it is the box.
  [[nodiscard]] Box hull() const;

  /// A rule loses a thin ridge between its nodes, so it must first spread this many points evenly.
  [[nodiscard]] Count points_for_ridges() const;
};

/// The whole of a box, and the sign of its integral, which is 0 if it has no volume.
std::pair<Piece, double> whole_piece(const Box& box);

bool is_unbounded(const Box& box);

/// The parts on either side of a plane. Each has the peaks that those of the whole lead to within
/// it, so a tail that crosses the plane is a peak too.
std::vector<Piece> halves_of(Probe& probe, const Piece& piece, int axis, double plane,
                             double least_mass);

/// Pieces whose peaks are each a fair share of their hull, with the most massive first.
std::vector<Piece> divide(Probe& probe, Piece whole, double least_mass);

/// Gives a change for each axis, which spreads the hull over the working range.
void choose_changes(const Piece& piece, std::vector<Change>& changes);

/// Its `changes` are those given, on the host.
Domain domain_of(const Box& box, std::span<const Change> changes);

}  // namespace twinbench::cubature::detail
