// A new implementation of poisson, which gets that problem's checks and baselines.
#include "draw.hpp"

namespace sdk = twinbench::sdk;
sdk::Steps cuda_steps();  // in kernel.cu

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& setup) : rate_(accepted_rate(setup)) {}

  void run(const sdk::Call& call) const {
    const auto counts = call.output<std::int32_t>("counts");
#pragma omp parallel for num_threads(call.integer("threads"))
    for (std::size_t i = 0; i < counts.size(); ++i) {
      counts[i] = draw(rate_, call.seed(), i);
    }
  }

 private:
  double rate_;
};

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  plugin.add_implementation({.problem = "poisson",
                             .name = "@NAME@",
                             .settings = {sdk::threads()},
                             .steps = sdk::steps<Cpu>()});
  plugin.add_implementation(
      {.problem = "poisson",
       .name = "@NAME@_cuda",
       .device = "cuda",
       .settings = {sdk::integer("tile", 256, "draws in a block").range(1, 1024)},
       .steps = TWINBENCH_IF_CUDA(cuda_steps())});
}
