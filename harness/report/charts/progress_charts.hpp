// An optimiser's best cost against its evaluations, which is how optimisers are compared.
#pragma once

#include <vector>

#include "report/charts/run_figures.hpp"

namespace twinbench::harness {

/// A chart for each point whose cases have the metrics `evaluations_so_far` and `cost_so_far`.
std::vector<Figure> progress_figures(const RunAnalysis& analysis);

}  // namespace twinbench::harness
