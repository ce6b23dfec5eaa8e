#include "kernel.hpp"

#include <curand_kernel.h>

namespace twinbench::peers {
namespace {

template <class Real>
__global__ void curand_kernel(poisson::Rates<Real> rates, std::uint64_t seed, std::int32_t* counts,
                              std::uint64_t samples) {
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  curandStatePhilox4_32_10_t state;
  curand_init(seed, thread, 0, &state);
  for (std::uint64_t index = thread; index < samples;
       index += std::uint64_t{gridDim.x} * blockDim.x) {
    counts[index] = static_cast<std::int32_t>(curand_poisson(&state, rates[index]));
  }
}

}  // namespace

template <class Real>
void launch_curand_poisson(poisson::Rates<Real> rates, std::uint64_t seed,
                           std::span<std::int32_t> counts, cudaStream_t stream) {
  constexpr int block_size = 256;
  static const std::size_t resident = resident_blocks(&curand_kernel<Real>, block_size);
  const auto blocks = static_cast<unsigned>(std::min(resident, counts.size() / block_size + 1));
  curand_kernel<<<blocks, block_size, 0, stream>>>(rates, seed, counts.data(), counts.size());
  check_cuda(cudaGetLastError(), "launching cuRAND's sampler");
}

template void launch_curand_poisson(poisson::Rates<float>, std::uint64_t, std::span<std::int32_t>,
                                    cudaStream_t);
template void launch_curand_poisson(poisson::Rates<double>, std::uint64_t, std::span<std::int32_t>,
                                    cudaStream_t);

}  // namespace twinbench::peers
