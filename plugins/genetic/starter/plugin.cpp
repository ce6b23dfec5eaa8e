// A new implementation of genetic, which gets that problem's checks and baselines.
#include "job.hpp"

namespace sdk = twinbench::sdk;
sdk::Steps cuda_steps();  // in kernel.cu

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& setup)
      : job_(setup), reals_(job_.scratch_size() * setup.integer("runs")), places_(reals_.size()) {}

  void run(const sdk::Call& call) {
    job_.bind(call, reals_.data(), places_.data());
    const std::int64_t runs = call.integer("runs");
#pragma omp parallel for num_threads(call.integer("threads"))
    for (std::int64_t index = 0; index < runs; ++index) {
      job_.evolve(index);
    }
  }

 private:
  Job job_;
  std::vector<double> reals_;
  std::vector<std::int32_t> places_;
};

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  plugin.add_implementation({.problem = "genetic",
                             .name = "@NAME@",
                             .settings = {sdk::threads()},
                             .steps = sdk::steps<Cpu>()});
  plugin.add_implementation({.problem = "genetic",
                             .name = "@NAME@_cuda",
                             .device = "cuda",
                             .steps = TWINBENCH_IF_CUDA(cuda_steps())});
}
