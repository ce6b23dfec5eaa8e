// The implementations on the CPU, and the plugin's declarations.
#include <twinbench/plugin_common/cpu_settings.hpp>
#include <twinbench/plugin_common/detail/implementations.hpp>
#include <twinbench/poisson/sample.hpp>
#include <twinbench/poisson/table.hpp>

#include "parts.hpp"
#include "point.hpp"

namespace twinbench::poisson_plugin {
namespace {

std::optional<poisson::Table> table_for(const sdk::Setup& setup) {
  return method_of(setup) ? std::nullopt : std::optional(poisson::Table(setup.real("rate")));
}

class Reference {
 public:
  explicit Reference(const sdk::Setup& setup)
      : method_(method_of(setup)), table_(table_for(setup)) {}

  void run(const sdk::Call& call) const {
    const auto counts = call.output<std::int32_t>("counts");
    const RandomStream stream{call.seed()};
    if (table_) {
      for (std::size_t index = 0; index < counts.size(); ++index) {
        counts[index] = poisson::sample_at(table_->view(), stream, index);
      }
      return;
    }
    with_precision(call, [&]<class Real>(Real /*zero*/) {
      const poisson::Rates<Real> rates = rates_of<Real>(call);
      poisson::with_method(*method_, [&](auto method) {
        for (std::size_t index = 0; index < counts.size(); ++index) {
          counts[index] = poisson::sample_at<method()>(rates[index], stream, index);
        }
      });
    });
  }

 private:
  std::optional<poisson::Method> method_;
  std::optional<poisson::Table> table_;
};

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& setup)
      : options_(plugins::cpu_options(setup)),
        method_(method_of(setup)),
        table_(table_for(setup)) {}

  void run(const sdk::Call& call) const {
    const auto counts = call.output<std::int32_t>("counts");
    if (table_) {
      poisson::sample(*table_, {call.seed()}, counts, options_);
      return;
    }
    with_precision(call, [&]<class Real>(Real /*zero*/) {
      poisson::sample(rates_of<Real>(call), {call.seed()}, counts, *method_, options_);
    });
  }

 private:
  CpuOptions options_;
  std::optional<poisson::Method> method_;
  std::optional<poisson::Table> table_;
};

void declare(sdk::Plugin& plugin) {
  plugin.add_problem(problem());
  plugins::detail::add_own_implementations(plugin,
                                           {.problem = "poisson",
                                            .reference = sdk::steps<Reference>(),
                                            .cpu = sdk::steps<Cpu>(),
                                            .cuda = TWINBENCH_IF_CUDA(cuda_steps()),
                                            .reference_summary = "a plain loop on one thread",
                                            .cuda_summary = "one kernel on the GPU"});
}

}  // namespace
}  // namespace twinbench::poisson_plugin

TWINBENCH_PLUGIN(plugin, "poisson", TWINBENCH_VERSION) {
  twinbench::poisson_plugin::declare(plugin);
}
