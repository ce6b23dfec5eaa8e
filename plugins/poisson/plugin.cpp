// The implementations on the CPU, and the plugin's declarations.
#include <twinbench/poisson/sample.hpp>
#include <twinbench/poisson/table.hpp>

#include "parts.hpp"
#include "point.hpp"

namespace twinbench::poisson_plugin {
namespace {

using plugins::detail::Backend;
using plugins::detail::Run;

Run from_table(const poisson::Table& table, Backend backend, const CpuOptions& options) {
  return [=](const sdk::Call& call) {
    const auto counts = call.output<std::int32_t>("counts");
    const RandomStream stream{call.seed()};
    if (backend == Backend::cpu) {
      poisson::sample(table, stream, counts, options);
      return;
    }
    for (std::size_t index = 0; index < counts.size(); ++index) {
      counts[index] = poisson::sample_at(table.view(), stream, index);
    }
  };
}

template <class Real>
Run by_method(poisson::Method method, Backend backend, const CpuOptions& options) {
  return [=](const sdk::Call& call) {
    const auto counts = call.output<std::int32_t>("counts");
    const RandomStream stream{call.seed()};
    const poisson::Rates<Real> rates = rates_of<Real>(call);
    if (backend == Backend::cpu) {
      poisson::sample(rates, stream, counts, method, options);
      return;
    }
    poisson::with_method(method, [&](auto known) {
      for (std::size_t index = 0; index < counts.size(); ++index) {
        counts[index] = poisson::sample_at<known()>(rates[index], stream, index);
      }
    });
  };
}

Run set_up(const sdk::Setup& setup, Backend backend) {
#ifdef TWINBENCH_WITH_CUDA
  if (backend == Backend::cuda) {
    return set_up_cuda(setup);
  }
#endif
  const CpuOptions options = backend == Backend::cpu ? plugins::cpu_options(setup) : CpuOptions{};
  if (const std::optional<poisson::Method> method = method_of(setup)) {
    return with_precision(setup, [&]<class Real>(Real /*zero*/) {
      return by_method<Real>(*method, backend, options);
    });
  }
  return from_table(poisson::Table(setup.real("rate")), backend, options);
}

void declare(sdk::Plugin& plugin) {
  plugin.add_problem(problem());
  plugins::detail::add_implementations(plugin, {.problem = "poisson",
                                                .set_up = set_up,
                                                .has_cuda = plugins::detail::built_with_cuda,
                                                .reference_summary = "a plain loop on one thread",
                                                .cuda_summary = "one kernel on the GPU"});
}

}  // namespace
}  // namespace twinbench::poisson_plugin

TWINBENCH_PLUGIN(plugin, "poisson", TWINBENCH_VERSION) {
  twinbench::poisson_plugin::declare(plugin);
}
