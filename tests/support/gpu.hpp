// For tests that launch kernels. Tag them [gpu].
#pragma once

#include <cuda_runtime.h>

#include "support/catch.hpp"

namespace twinbench::tests {

inline void require_gpu() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    skip_without_gpu("there is no GPU");
  }
}

}  // namespace twinbench::tests
