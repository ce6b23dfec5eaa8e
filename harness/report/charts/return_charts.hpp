// A planner's mean return against its time for a move, which is how planners are compared.
#pragma once

#include <vector>

#include "report/charts/run_figures.hpp"

namespace twinbench::harness {

/// A chart for each sweep whose cases have the metrics `mean_return` and `moves`.
std::vector<Figure> return_figures(const RunAnalysis& analysis);

}  // namespace twinbench::harness
