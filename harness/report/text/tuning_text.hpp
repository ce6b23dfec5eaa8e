// What `tune` found, for a terminal. The whole text is a spec, with the findings as its comments.
#pragma once

#include <string>
#include <vector>

#include "report/text/table.hpp"
#include "study/tuning/tuning.hpp"

namespace twinbench::harness {

std::string format_tuning(const std::vector<TunedImplementation>& results, const Painter& paint);

}  // namespace twinbench::harness
