// The options of work on the GPU, for sources that do not include CUDA's headers.
#pragma once

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to

namespace twinbench {

/// How a class uses the GPU. Neither member changes its results.
struct CudaOptions {
  CUstream_st* stream = nullptr;  ///< a `cudaStream_t`
  int block_size = 0;             ///< 0 leaves the choice to the class
};

}  // namespace twinbench
