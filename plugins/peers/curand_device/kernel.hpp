// cuRAND's device sampler, called from a kernel as its users call it.
#pragma once

#include <twinbench/common/cuda.hpp>
#include <twinbench/poisson/bulk.hpp>

namespace twinbench::peers {

/// Queues a grid that is resident all at once, so that each thread sets up its state only once.
template <class Real>
void launch_curand_poisson(poisson::Rates<Real> rates, std::uint64_t seed,
                           std::span<std::int32_t> counts, cudaStream_t stream);

}  // namespace twinbench::peers
