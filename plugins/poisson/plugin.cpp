// The implementations on the CPU, and the plugin's declarations.
#include <twinbench/poisson/table.hpp>

#include "../cpu_settings.hpp"
#include "parts.hpp"

namespace twinbench::poisson_plugin {
namespace {

class Reference {
 public:
  explicit Reference(const sdk::Setup& setup) : table_(setup.real("rate")) {}

  void run(const sdk::Call& call) const {
    const auto counts = call.output<std::int32_t>("counts");
    const RandomStream stream{call.seed()};
    for (std::size_t index = 0; index < counts.size(); ++index) {
      counts[index] = poisson::sample_at(table_.view(), stream, index);
    }
  }

 private:
  poisson::Table table_;
};

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& setup)
      : options_(plugins::cpu_options(setup)), table_(setup.real("rate")) {}

  void run(const sdk::Call& call) const {
    poisson::sample(table_, {call.seed()}, call.output<std::int32_t>("counts"), options_);
  }

 private:
  CpuOptions options_;
  poisson::Table table_;
};

void declare(sdk::Plugin& plugin) {
  plugin.add_problem(problem());
  plugin.add_implementation({.problem = "poisson",
                             .name = "reference",
                             .summary = "a plain loop on one thread",
                             .steps = sdk::steps<Reference>()});
  plugin.add_implementation({.problem = "poisson",
                             .name = "cpu",
                             .summary = "SIMD and threads",
                             .settings = plugins::cpu_settings(),
                             .same_bits_as = "reference",
                             .steps = sdk::steps<Cpu>()});
  plugin.add_implementation({.problem = "poisson",
                             .name = "cuda",
                             .device = "cuda",
                             .summary = "one kernel on the GPU",
                             .settings = {sdk::block_size(512)},
                             .same_bits_as = "reference",
                             .steps = TWINBENCH_IF_CUDA(cuda_steps())});
}

}  // namespace
}  // namespace twinbench::poisson_plugin

TWINBENCH_PLUGIN(plugin, "poisson", TWINBENCH_VERSION) {
  twinbench::poisson_plugin::declare(plugin);
}
