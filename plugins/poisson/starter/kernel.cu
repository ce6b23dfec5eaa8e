#include <twinbench/common/cuda.hpp>

#include "draw.hpp"

namespace sdk = twinbench::sdk;

static __global__ void sample(std::int32_t* counts, std::size_t size, double rate,
                              std::uint64_t seed) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < size) {
    counts[i] = draw(rate, seed, i);
  }
}

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup) : rate_(accepted_rate(setup)) {}

  // The array is on the GPU already, and the harness waits for the kernel.
  void run(const sdk::Call& call) const {
    const auto counts = call.output<std::int32_t>("counts");
    const auto tile = static_cast<unsigned>(call.integer("tile"));
    sample<<<(counts.size() + tile - 1) / tile, tile, 0, call.stream()>>>(
        counts.data(), counts.size(), rate_, call.seed());
    twinbench::check_cuda(cudaGetLastError(), "launching the kernel");
  }

 private:
  double rate_;
};

sdk::Steps cuda_steps() {
  return sdk::steps<Cuda>();
}
