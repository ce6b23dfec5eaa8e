// What an integrator's answer is held against.
#pragma once

#include <twinbench/cubature/plugin.hpp>

namespace twinbench::cubature::detail {

/// Declares the outputs, and adds the oracle array `exact`, or else `vegas` and `adaptive` as far
/// as they can be trusted. Each has a value and a bound on its error for every component of every
/// member. The bound is infinite where nothing is known.
void prepare_oracle(const sdk::Preparation& point, const Source& source,
                    const decltype(ProblemDescription::exact)& exact);

}  // namespace twinbench::cubature::detail
