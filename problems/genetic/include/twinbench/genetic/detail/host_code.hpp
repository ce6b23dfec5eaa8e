// The part of a CPU optimiser that depends on the objective, which twinbench_add_model compiles.
#pragma once

#include <twinbench/common/instruction_set.hpp>
#include <twinbench/genetic/detail/plan.hpp>

#include <cstddef>
#include <cstdint>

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
struct HostCode {
  MakeGroup<Real>* plain;
  MakeGroup<Real>* vector;
  Real (*evaluate)(const void* objective, const Real* genome, std::size_t dimensions);
};

template <InstructionSet set, class Objective>
HostCode<typename Objective::Real> host_code_for();

template <class Objective>
HostCode<typename Objective::Real> host_code(InstructionSet set) {
  return dispatch(set, [](auto known) { return host_code_for<known(), Objective>(); });
}

}  // namespace twinbench::genetic::detail
