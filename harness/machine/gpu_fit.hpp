// Whether a plugin's CUDA code can run on this machine's GPU and driver.
#pragma once

#include <string>

#include "record/record.hpp"

namespace twinbench::harness {

/// Why it cannot, with the remedy. Empty if it can, or if `build`, the plugin's record of its
/// compilers, does not say.
std::string why_unfit(const std::string& build, const Gpu& gpu);

}  // namespace twinbench::harness
