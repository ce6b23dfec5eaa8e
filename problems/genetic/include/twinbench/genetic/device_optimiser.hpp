// The algorithms of <twinbench/genetic/optimiser.hpp> on the GPU, with the same bits. For C++ and
// CUDA sources alike.
#pragma once

#include <twinbench/common/cuda.hpp>
#include <twinbench/genetic/detail/engine.hpp>

namespace twinbench::genetic {

/// `run` queues the work on the stream and does not wait for it, and its spans are in memory that
/// the GPU can reach. A block size is a multiple of 32. It throws `std::invalid_argument` for
/// settings that cannot work, or else `CudaError`.
template <class Objective>
class DeviceOptimiser : public BasicOptimiser<Objective>, public DeviceWork {
 public:
  explicit DeviceOptimiser(const Settings& settings, const CudaOptions& options = {})
      : BasicOptimiser<Objective>(detail::device_engine<typename Objective::Real>(
            detail::cuda_kernels<detail::KernelsOf<Objective>, Objective>(),
            detail::with_target_fitness<typename Objective::Real>(settings,
                                                                  detail::cost_form<Objective>),
            options)),
        DeviceWork(options, this->chosen_block_size()) {}
};

}  // namespace twinbench::genetic
