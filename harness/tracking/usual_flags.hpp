// Which points of a series were taken under like conditions, and so can be compared.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

namespace twinbench::harness {

/// The kinds of the flags that spoil a point.
using FlagKinds = std::set<std::string>;

/// Whether each point counts. A kind of flag is usual if most of the first points have it and most
/// of all, as on a shared runner. A point counts if it has just the usual kinds. One with fewer is
/// faster for that, so it counts only while no point with all of them follows it.
std::vector<bool> comparable_points(std::span<const FlagKinds> points);

}  // namespace twinbench::harness
