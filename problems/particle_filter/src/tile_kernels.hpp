// The parts of a tile's step that do not depend on the model, built for each instruction set.
#pragma once

#include <twinbench/particle_filter/detail/kernels.hpp>

namespace twinbench::particle_filter::detail {

/// As in plain_tile.hpp.
template <class Real>
struct TileKernels {
  void (*inherit)(const Cloud<Real>&, std::uint32_t step, Tile<Real>&);
  void (*weigh)(const Cloud<Real>&, std::uint32_t step, Tile<Real>&);
};

template <InstructionSet set, class Real>
TileKernels<Real> tile_kernels(Loops loops);

}  // namespace twinbench::particle_filter::detail
