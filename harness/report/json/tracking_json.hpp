// What the tracking commands give with --json. docs/tracking.md has the keys.
#pragma once

#include <span>
#include <string>

#include "commits/backfill.hpp"
#include "commits/bisection.hpp"
#include "store/store.hpp"
#include "tracking/comparison.hpp"
#include "tracking/gate.hpp"

namespace twinbench::harness {

/// For `history` and `check` alike. With `values`, each series has all its points too.
std::string assessments_to_json(std::span<const Assessment> assessments, double threshold,
                                bool values);

std::string comparison_to_json(const Comparison& comparison);

std::string imports_to_json(std::span<const ImportCount> counts);

std::string bisection_to_json(const Bisection& found);

std::string backfill_to_json(std::span<const BackfilledCommit> commits);

}  // namespace twinbench::harness
