// What `bisect` and `backfill` print.
#pragma once

#include <span>
#include <string>

#include "commits/backfill.hpp"
#include "commits/bisection.hpp"
#include "report/text/table.hpp"

namespace twinbench::harness {

std::string format_bisection(const Bisection& found, const Painter& paint);

std::string format_backfill(std::span<const BackfilledCommit> commits, const Painter& paint);

}  // namespace twinbench::harness
