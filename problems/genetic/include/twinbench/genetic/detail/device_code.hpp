// The part of a GPU optimiser that depends on the objective, which twinbench_add_model compiles.
#pragma once

namespace twinbench::genetic::detail {

/// Each kernel takes a `Launch` and the objective.
struct DeviceCode {
  const void* within_block;
  const void* across_grid;
};

template <class Objective>
DeviceCode device_code();

}  // namespace twinbench::genetic::detail
