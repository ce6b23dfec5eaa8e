// The implementations on the CPU, and a problem's declarations.
#include <twinbench/particle_filter/filter.hpp>
#include <twinbench/plugin_common/cpu_settings.hpp>
#include <twinbench/plugin_common/detail/implementations.hpp>

#include "problem.hpp"
#include "runner.hpp"

namespace twinbench::particle_filter::detail {
namespace {

template <Loops loops>
struct OnCpu {
  explicit OnCpu(const sdk::Setup& setup)
      : run(make_runner(setup, [&]<class Real>(const Kernels<Real>& kernels, const auto& models,
                                               const Settings& settings) {
          const CpuOptions options =
              loops == Loops::plain ? CpuOptions{1} : plugins::cpu_options(setup);
          return std::make_shared<BasicFilter<Real>>(kernels.host, models, settings, options,
                                                     loops);
        })) {}

  Runner run;
};

}  // namespace

void declare(sdk::Plugin& plugin, Catalog catalog, sdk::Steps cuda) {
  const auto shared = std::make_shared<Catalog>(std::move(catalog));
  plugin.add_problem(make_problem(shared));
  plugins::detail::add_own_implementations(plugin,
                                           {.problem = shared->name,
                                            .reference = sdk::steps<OnCpu<Loops::plain>>(),
                                            .cpu = sdk::steps<OnCpu<Loops::vector>>(),
                                            .cuda = std::move(cuda),
                                            .cuda_summary = "one kernel for all observations",
                                            .context = shared});
}

}  // namespace twinbench::particle_filter::detail
