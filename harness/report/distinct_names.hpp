// Names for formats that know a case by its name alone.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

/// Each case's name, followed by its conditions, by its seed if the run has several, and by a
/// number if it is still not the only one.
std::vector<std::string> distinct_names(const RunRecord& run);

bool has_several_seeds(const RunRecord& run);

}  // namespace twinbench::harness
