// The part of a CPU optimiser that depends on the objective, which twinbench_add_model compiles.
#pragma once

#include <twinbench/common/instruction_set.hpp>
#include <twinbench/genetic/detail/plan.hpp>

#include <cstddef>
#include <cstdint>

namespace twinbench::genetic::detail {

/// The individuals that a thread makes at a time.
inline constexpr std::uint32_t batch_size = 256;

/// The most lanes in a vector.
inline constexpr std::size_t widest = 16;

/// Where a genome begins. Each batch is followed by a gap, so that a vector which overhangs its
/// last genome stays out of another thread's.
TWINBENCH_INLINE std::size_t genome_offset(std::uint32_t place, std::uint32_t dimensions) {
  return std::size_t{place} * dimensions + place / batch_size * widest;
}

/// Room for a vector of each gene, with some to spare.
TWINBENCH_INLINE std::size_t scratch_size(std::uint32_t dimensions) {
  return (dimensions + widest) * widest;
}

/// Makes, evaluates and summarises a batch. Keys have room for whole tiles.
template <class Real>
using MakeBatch = void(const void* objective, const Plan<Real>&, const Generation<Real>&,
                       std::uint32_t batch, Real* scratch);

template <class Real>
struct HostCode {
  MakeBatch<Real>* plain;
  MakeBatch<Real>* vector;
  Real (*evaluate)(const void* objective, const Real* genome, std::size_t dimensions);
};

template <InstructionSet set, class Objective>
HostCode<typename Objective::Real> host_code_for();

template <class Objective>
HostCode<typename Objective::Real> host_code(InstructionSet set) {
  return dispatch(set, [](auto known) { return host_code_for<known(), Objective>(); });
}

}  // namespace twinbench::genetic::detail
