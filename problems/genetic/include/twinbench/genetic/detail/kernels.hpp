// The kernels that twinbench_add_model compiles for each objective.
#pragma once

#include <twinbench/common/cuda_options.hpp>
#include <twinbench/common/detail/compiled_model.hpp>
#include <twinbench/genetic/detail/plan.hpp>
#include <twinbench/genetic/settings.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace twinbench::genetic::detail {

/// The most lanes in a vector. A population has room for a vector to overhang its last genome.
inline constexpr std::size_t widest = 16;

/// Room for a vector of genomes, and for a vector of each gene, with some to spare.
TWINBENCH_INLINE std::size_t scratch_size(std::uint32_t dimensions) {
  return 2 * (dimensions + widest) * widest;
}

/// Makes, evaluates and summarises a group. Keys have room for whole tiles.
template <class Real>
using MakeGroup = Summary<Real>(const void* objective, const Plan<Real>&, const Generation<Real>&,
                                std::uint32_t group, Real* scratch);

template <class Real>
class Engine;

template <class Real>
struct Kernels {
  struct Cpu {
    MakeGroup<Real>* plain;
    MakeGroup<Real>* vector;
    Real (*evaluate)(const void* objective, const Real* genome, std::size_t dimensions);
  };

  /// Each kernel takes a `Launch` and the objective. The engine is reached through this table, so
  /// that a program which is built without CUDA does not link it.
  struct Cuda {
    const void* within_block[2];  ///< by `Method`
    const void* across_grid[2];
    std::unique_ptr<Engine<Real>> (*make_engine)(const Cuda&, const Settings&, const CudaOptions&);
  };
};

template <class Objective>
using KernelsOf = Kernels<typename Objective::Real>;

using twinbench::detail::cpu_kernels;
using twinbench::detail::cuda_kernels;

}  // namespace twinbench::genetic::detail
