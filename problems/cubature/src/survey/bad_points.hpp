// What to do about a point at which the integrand is NaN or infinite.
#pragma once

#include <span>
#include <vector>

#include "pieces.hpp"
#include "survey.hpp"

namespace twinbench::cubature::detail {

/// Whether the integrand is finite all around it, so that it lies in a set without volume.
bool is_isolated(Probe& probe, const Piece& piece, std::span<const double> where);

/// Pieces whose nodes avoid an isolated bad point, or none if that has been tried too often. Where
/// it lies on a singular plane, that becomes an end of both.
std::vector<Piece> step_around(Probe& probe, Piece piece, std::span<const double> where,
                               double least_mass);

/// The piece, cut short of a bad point that lies far beyond all the mass; or none.
std::vector<Piece> cut_off_tails(const Survey& survey, Piece piece, std::span<const double> where);

}  // namespace twinbench::cubature::detail
