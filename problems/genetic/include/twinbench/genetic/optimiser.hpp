// A real-valued genetic algorithm with tournaments, and differential evolution, on the CPU.
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/genetic/detail/engine.hpp>
#include <twinbench/genetic/detail/kernels.hpp>

namespace twinbench::genetic {

/// Holds the memory for a batch of runs; `BasicOptimiser` has its members. It throws
/// `std::invalid_argument`, with the cause, for settings that cannot work.
template <class Objective>
class Optimiser : public BasicOptimiser<Objective> {
 public:
  explicit Optimiser(const Settings& settings, const CpuOptions& options = {})
      : BasicOptimiser<Objective>(detail::host_engine(
            detail::cpu_kernels<detail::KernelsOf<Objective>, Objective>(options.instruction_set)
                .vector,
            detail::with_target_fitness<typename Objective::Real>(settings,
                                                                  detail::cost_form<Objective>),
            options.threads)) {}
};

}  // namespace twinbench::genetic
