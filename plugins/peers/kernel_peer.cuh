// A Poisson sampler that is called from a kernel, as its users call it.
#pragma once

#include <twinbench/common/cuda.hpp>

#include "../poisson/point.hpp"

namespace twinbench::peers {

/// A `Sampler` is made from the seed and the thread's number, and called with a rate.
template <class Sampler, class Real>
__global__ void sampling_kernel(poisson::Rates<Real> rates, std::uint64_t seed,
                                std::int32_t* counts, std::uint64_t samples) {
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  Sampler sampler(seed, thread);
  for (std::uint64_t index = thread; index < samples;
       index += std::uint64_t{gridDim.x} * blockDim.x) {
    counts[index] = static_cast<std::int32_t>(sampler(rates[index]));
  }
}

/// The grid is resident all at once, so that each thread sets up its state only once.
template <class Sampler, class Real>
void launch_sampler(const sdk::Call& call) {
  constexpr int block_size = 256;
  static const std::size_t resident = resident_blocks(&sampling_kernel<Sampler, Real>, block_size);
  const auto counts = call.output<std::int32_t>("counts");
  const auto blocks = static_cast<unsigned>(std::min(resident, counts.size() / block_size + 1));
  sampling_kernel<Sampler><<<blocks, block_size, 0, call.stream()>>>(
      poisson_plugin::rates_of<Real>(call), call.seed(), counts.data(), counts.size());
  check_cuda(cudaGetLastError(), "launching the sampler");
}

template <class Sampler>
void run_sampler(const sdk::Call& call) {
  poisson_plugin::with_precision(call,
                                 [&](auto zero) { launch_sampler<Sampler, decltype(zero)>(call); });
}

}  // namespace twinbench::peers
