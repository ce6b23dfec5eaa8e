// What this plugin's sources give one another.
#pragma once

#include <twinbench/sdk.hpp>

namespace twinbench::poisson_plugin {

sdk::Problem problem();

sdk::Steps cuda_steps();

}  // namespace twinbench::poisson_plugin
