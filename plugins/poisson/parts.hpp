// What this plugin's sources give one another.
#pragma once

#include <twinbench/plugin_common/detail/implementations.hpp>

namespace twinbench::poisson_plugin {

sdk::Problem problem();

plugins::detail::Run set_up_cuda(const sdk::Setup& setup);

}  // namespace twinbench::poisson_plugin
