// What the GPU's kernels are given.
#pragma once

#include <twinbench/particle_filter/detail/cloud.hpp>

namespace twinbench::particle_filter::detail {

/// Across the grid, each warp has shared memory for the running sums of this many tiles.
inline constexpr std::uint32_t staged_tiles = 4;

/// A kernel's job: times `begin` to `end` of a call of `advance`. Any output may be null.
template <class Real>
struct Launch {
  Layout layout;
  std::byte* clouds;
  const void* models;
  Series<Real> series;
  RandomStream stream;
  std::uint32_t filters;
  std::uint32_t earlier;  ///< steps before the call
  std::uint32_t count;    ///< steps in the call
  std::uint32_t begin;
  std::uint32_t end;
  double* log_likelihood;
  double* running_log_likelihood;
  double* means;
  double* effective_sizes;
  History<Real> history;
  Selection selection;
};

}  // namespace twinbench::particle_filter::detail
