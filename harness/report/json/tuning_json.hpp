// What `tune` found, as JSON. docs/tuning.md gives the keys.
#pragma once

#include <string>
#include <vector>

#include "study/tuning/tuning.hpp"

namespace twinbench::harness {

std::string tuning_to_json(const std::vector<TunedImplementation>& results);

}  // namespace twinbench::harness
