// The problem `cubature`: the named integrands, and expressions.
#include <twinbench/cubature/plugin.hpp>

#include "point.hpp"

#ifdef TWINBENCH_WITH_CUDA
#include "expression/device_program.hpp"
#endif

namespace twinbench::cubature_plugin {
namespace {

Source source(const sdk::Arguments& point, [[maybe_unused]] bool for_device) {
#ifdef TWINBENCH_WITH_CUDA
  if (for_device && point.has("expression")) {
    const auto kernels = [] {
      return cubature::detail::Kernels::Cuda{expression::DeviceProgram::launch_member};
    };
    return expression_source(point, {nullptr, kernels},
                             std::make_shared<expression::DeviceProgram>(program_of(point)));
  }
  if (for_device) {
    Source named = source_of(point);
    static_cast<CompiledModel&>(named) =
        twinbench::detail::compiled_model<cubature::detail::Kernels, NamedIntegrand>();
    return named;
  }
#endif
  return source_of(point);
}

std::vector<double> exact(const sdk::Arguments& point, const cubature::Box& box) {
  const std::optional<double> value =
      point.has("expression") ? std::nullopt : exact_integral(member_of(point), box);
  return value ? std::vector{*value} : std::vector<double>();
}

void declare(sdk::Plugin& plugin) {
  plugin.add_problem(
      cubature::detail::problem_of({.name = "cubature",
                                    .summary = "An integral over a box, to a tolerance",
                                    .any_dimensions = true,
                                    .parameters = integrand_parameters(),
                                    .exact = exact},
                                   source, resolve_integrand));
  cubature::detail::add_implementations(plugin, "cubature", source,
                                        plugins::detail::built_with_cuda, integrand_parameters());
}

}  // namespace
}  // namespace twinbench::cubature_plugin

TWINBENCH_PLUGIN(plugin, "cubature", TWINBENCH_VERSION) {
  twinbench::cubature_plugin::declare(plugin);
}
