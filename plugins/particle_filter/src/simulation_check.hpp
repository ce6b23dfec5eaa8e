// The check of a simulation's drawn observations. At several times, their law is held to that of
// paths that are simulated one by one.
#pragma once

#include "series.hpp"

namespace twinbench::particle_filter::detail {

/// Both do nothing unless the point has the output `simulated`.
void add_simulation_oracle(const Family& family, const OwnSeries& series,
                           const sdk::Preparation& point);
void check_simulation(const Family& family, const sdk::Checking& point);

}  // namespace twinbench::particle_filter::detail
