// Holds a test program to the limits of the GPU that TWINBENCH_TEST_GPU names, on a larger one. The
// linker puts these functions between the libraries and CUDA's runtime.
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

/// From the CUDA programming guide's table of compute capabilities.
struct Limits {
  std::string_view name;
  int multiprocessors;
  int resident_threads;
  int resident_blocks;
  int shared_kib;    ///< of a multiprocessor
  int reserved_kib;  ///< of that, for each block

  [[nodiscard]] int shared_for_block() const { return (shared_kib - reserved_kib) * 1024; }
};

constexpr std::array known{Limits{"T4", 40, 1024, 16, 64, 0}, Limits{"A100", 108, 2048, 32, 164, 1},
                           Limits{"RTX4090", 128, 1536, 24, 100, 1}};

const Limits* imposed() {
  const char* name = std::getenv("TWINBENCH_TEST_GPU");
  if (name == nullptr) {
    return nullptr;
  }
  const auto* found = std::ranges::find(known, name, &Limits::name);
  if (found == known.end()) {
    throw std::invalid_argument(std::string("TWINBENCH_TEST_GPU is T4, A100 or RTX4090, not ") +
                                name);
  }
  return found;
}

int static_shared(const void* kernel) {
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, kernel);
  return static_cast<int>(attributes.sharedSizeBytes);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" {

cudaError_t __real_cudaDeviceGetAttribute(int*, cudaDeviceAttr, int);
cudaError_t __real_cudaFuncSetAttribute(const void*, cudaFuncAttribute, int);
cudaError_t __real_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int*, const void*, int,
                                                                          std::size_t, unsigned);
cudaError_t __real_cudaLaunchCooperativeKernel(const void*, dim3, dim3, void**, std::size_t,
                                               cudaStream_t);

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaError_t outcome = __real_cudaDeviceGetAttribute(value, attribute, device);
  if (const Limits* limits = imposed()) {
    if (attribute == cudaDevAttrMultiProcessorCount) {
      *value = std::min(*value, limits->multiprocessors);
    } else if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin) {
      *value = std::min(*value, limits->shared_for_block());
    }
  }
  return outcome;
}

cudaError_t __wrap_cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute,
                                        int value) {
  const Limits* limits = imposed();
  return limits != nullptr && attribute == cudaFuncAttributeMaxDynamicSharedMemorySize &&
                 value + static_shared(kernel) > limits->shared_for_block()
             ? cudaErrorInvalidValue
             : __real_cudaFuncSetAttribute(kernel, attribute, value);
}

cudaError_t __wrap_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* kernel, int threads, std::size_t shared, unsigned flags) {
  const cudaError_t outcome = __real_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      blocks, kernel, threads, shared, flags);
  if (const Limits* limits = imposed()) {
    const int each = static_cast<int>(shared) + static_shared(kernel) + limits->reserved_kib * 1024;
    *blocks = std::min({*blocks, limits->resident_blocks, limits->resident_threads / threads,
                        limits->shared_kib * 1024 / std::max(each, 1)});
  }
  return outcome;
}

cudaError_t __wrap_cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                                 int threads, std::size_t shared) {
  return __wrap_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      blocks, kernel, threads, shared, cudaOccupancyDefault);
}

cudaError_t __wrap_cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                               void** arguments, std::size_t shared,
                                               cudaStream_t stream) {
  if (const Limits* limits = imposed()) {
    int blocks = 0;
    __wrap_cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, static_cast<int>(block.x),
                                                         shared);
    if (static_cast<int>(grid.x) > blocks * limits->multiprocessors) {
      return cudaErrorCooperativeLaunchTooLarge;
    }
  }
  return __real_cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
