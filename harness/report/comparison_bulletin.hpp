// What `compare` and `run --against` say.
#pragma once

#include "report/bulletin.hpp"
#include "tracking/comparison.hpp"

namespace twinbench::harness {

Bulletin comparison_bulletin(const Comparison& comparison);

}  // namespace twinbench::harness
