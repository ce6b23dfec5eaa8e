// Plugins' declarations, for a terminal.
#pragma once

#include <functional>
#include <string>

#include "plan/catalog.hpp"
#include "plan/plan.hpp"
#include "report/text/table.hpp"

namespace twinbench::harness {

/// Why an implementation cannot run here; empty if it can.
using Availability = std::function<std::string(const Implementation&)>;

std::string format_catalog(const Catalog& catalog, const Availability& why_not,
                           const Painter& paint);

std::string format_problem(const Problem& problem, const Catalog& catalog,
                           const Availability& why_not, const Painter& paint);

/// The name of each case on a line of its own.
std::string format_plan(const Plan& plan, bool several_seeds);

}  // namespace twinbench::harness
