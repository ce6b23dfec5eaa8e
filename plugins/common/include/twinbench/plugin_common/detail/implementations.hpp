// The three implementations that a problem's own plugin has.
#pragma once

#include <twinbench/plugin_common/cpu_settings.hpp>

#include <memory>
#include <utility>

namespace twinbench::plugins::detail {

struct OwnImplementations {
  std::string problem;
  sdk::Steps reference;
  sdk::Steps cpu;
  sdk::Steps cuda;
  std::string reference_summary = "plain loops on one thread";
  std::string cpu_summary = "SIMD and threads";
  std::string cuda_summary;
  std::vector<sdk::Parameter> cuda_settings{sdk::block_size(sdk::no_default)};
  std::shared_ptr<void> context{};
};

/// Adds `reference`, and a `cpu` and a `cuda` that must give its bits.
inline void add_own_implementations(sdk::Plugin& plugin, OwnImplementations own) {
  plugin.add_implementation({.problem = own.problem,
                             .name = "reference",
                             .summary = own.reference_summary,
                             .steps = std::move(own.reference),
                             .context = own.context});
  plugin.add_implementation({.problem = own.problem,
                             .name = "cpu",
                             .summary = own.cpu_summary,
                             .settings = cpu_settings(),
                             .same_bits_as = "reference",
                             .steps = std::move(own.cpu),
                             .context = own.context});
  plugin.add_implementation({.problem = own.problem,
                             .name = "cuda",
                             .device = "cuda",
                             .summary = own.cuda_summary,
                             .settings = own.cuda_settings,
                             .same_bits_as = "reference",
                             .steps = std::move(own.cuda),
                             .context = own.context});
}

}  // namespace twinbench::plugins::detail
