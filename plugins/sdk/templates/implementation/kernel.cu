#include <twinbench/sdk.hpp>

namespace sdk = twinbench::sdk;

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& /*setup*/) {
    throw sdk::Declined("write Cuda::run in kernel.cu, and then remove this line");
  }

  // The arrays are on the GPU already. Launch on call.stream(); the harness waits for it.
  void run(const sdk::Call& /*call*/) const {}
};

sdk::Steps cuda_steps() {
  return sdk::steps<Cuda>();
}
