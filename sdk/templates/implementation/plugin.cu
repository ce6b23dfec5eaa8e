// An implementation of @PROBLEM@. `twinbench describe @PROBLEM@` lists its parameters and arrays.
#include <twinbench/sdk.hpp>

namespace sdk = twinbench::sdk;

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& /*setup*/) {
    throw sdk::Declined("write Cpu::run, and then remove this line");
  }

  // Read call.input<Type>("name"), and fill call.output<Type>("name").
  void run(const sdk::Call& /*call*/) const {}
};

#ifdef __CUDACC__
class Cuda {
 public:
  explicit Cuda(const sdk::Setup& /*setup*/) {
    throw sdk::Declined("write Cuda::run, and then remove this line");
  }

  // The arrays are on the GPU already. Launch on call.stream(); the harness waits for it.
  void run(const sdk::Call& /*call*/) const {}
};
#endif

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  plugin.add_implementation({.problem = "@PROBLEM@", .name = "@NAME@", .steps = sdk::steps<Cpu>()});
  plugin.add_implementation({.problem = "@PROBLEM@",
                             .name = "@NAME@_cuda",
                             .device = "cuda",
                             .steps = TWINBENCH_IF_CUDA(sdk::steps<Cuda>())});
}
