#include <twinbench/common/cuda.hpp>
#include <twinbench/sdk.hpp>

namespace sdk = twinbench::sdk;

static __global__ void average(const float* signal, float* means, std::size_t length, int window) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < length) {
    float sum = 0;
    for (int offset = 0; offset < window; ++offset) {
      sum += signal[i + offset];
    }
    means[i] = sum / static_cast<float>(window);
  }
}

// The arrays are on the GPU already, and the harness waits for the kernel.
static void launch(const sdk::Call& call) {
  const auto means = call.output<float>("means");
  const auto tile = static_cast<unsigned>(call.integer("tile"));
  average<<<(means.size() + tile - 1) / tile, tile, 0, call.stream()>>>(
      call.input<float>("signal").data(), means.data(), means.size(),
      static_cast<int>(call.integer("window")));
  twinbench::check_cuda(cudaGetLastError(), "launching the kernel");
}

sdk::Steps cuda_steps() {
  return sdk::steps<launch>();
}
