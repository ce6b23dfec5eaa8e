// An implementation of @PROBLEM@. `twinbench describe @PROBLEM@` lists its parameters and arrays.
#include <twinbench/sdk.hpp>

namespace sdk = twinbench::sdk;
sdk::Steps cuda_steps();  // in kernel.cu

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& /*setup*/) {
    throw sdk::Declined("write Cpu::run in plugin.cpp, and then remove this line");
  }

  // Read call.input<Type>("name"), and fill call.output<Type>("name").
  void run(const sdk::Call& /*call*/) const {}
};

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  plugin.add_implementation({.problem = "@PROBLEM@", .name = "@NAME@", .steps = sdk::steps<Cpu>()});
  plugin.add_implementation({.problem = "@PROBLEM@",
                             .name = "@NAME@_cuda",
                             .device = "cuda",
                             .steps = TWINBENCH_IF_CUDA(cuda_steps())});
}
