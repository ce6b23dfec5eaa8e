// Types that own CUDA resources, and checked calls. For C++ and CUDA sources alike.
#pragma once

#include <twinbench/common/cuda_options.hpp>

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace twinbench {

class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t code, const std::string& action)
      : std::runtime_error(action + ": " + cudaGetErrorString(code)), code_(code) {}

  [[nodiscard]] cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

/// Throws `CudaError` unless `code` is success. `action` says what was being done.
inline void check_cuda(cudaError_t code, const char* action) {
  if (code != cudaSuccess) {
    cudaGetLastError();  // so that a later launch is not blamed for it
    throw CudaError(code, action);
  }
}

/// The base of every class that works on the GPU. Such a class allocates when it is made, takes
/// a `RandomStream` for its random numbers, and queues its work on the stream of its options.
class DeviceWork {
 public:
  /// The number of threads in a block: that of the options, or else the class's own choice.
  [[nodiscard]] int block_size() const { return options_.block_size; }

  /// Waits until the queued work is done. Throws `CudaError` if it failed.
  void wait() const { check_cuda(cudaStreamSynchronize(options_.stream), "working on the GPU"); }

 protected:
  DeviceWork(const CudaOptions& options, int usual_block_size)
      : options_{options.stream, options.block_size != 0 ? options.block_size : usual_block_size} {}

  [[nodiscard]] cudaStream_t cuda_stream() const { return options_.stream; }

 private:
  CudaOptions options_;
};

class CudaStream {
 public:
  CudaStream() : CudaStream(cudaStreamDefault) {}

  explicit CudaStream(unsigned flags) {
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, flags), "creating a stream");
    stream_.reset(stream);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

  void wait() const { check_cuda(cudaStreamSynchronize(get()), "waiting for a stream"); }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };
  std::unique_ptr<CUstream_st, Destroy> stream_;
};

/// Orders work on two streams. It takes no times.
class CudaEvent {
 public:
  CudaEvent() {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    event_.reset(event);
  }

  void record(cudaStream_t stream) const {
    check_cuda(cudaEventRecord(event_.get(), stream), "recording an event");
  }

  /// Holds later work on `stream` until what came before the last `record`, if any, is done.
  void hold(cudaStream_t stream) const {
    check_cuda(cudaStreamWaitEvent(stream, event_.get()), "waiting for an event");
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  };
  std::unique_ptr<CUevent_st, Destroy> event_;
};

/// An array in the current device's memory.
template <class Element>
class DeviceArray {
 public:
  /// The elements are not initialised.
  explicit DeviceArray(std::size_t size) : size_(size) {
    void* data = nullptr;
    const std::string action =
        "allocating " + std::to_string(size * sizeof(Element)) + " bytes on the GPU";
    check_cuda(cudaMalloc(&data, size * sizeof(Element)), action.c_str());
    data_.reset(static_cast<Element*>(data));
  }

  /// A copy of `source`, ready for every stream once the constructor returns.
  explicit DeviceArray(std::span<const Element> source) : DeviceArray(source.size()) {
    check_cuda(cudaMemcpy(data(), source.data(), source.size_bytes(), cudaMemcpyHostToDevice),
               "copying to the GPU");
    // A copy from pageable memory may return while its last part is still in flight.
    check_cuda(cudaStreamSynchronize(nullptr), "copying to the GPU");
  }

  [[nodiscard]] Element* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? size_ : 0; }
  [[nodiscard]] std::span<Element> span() const { return {data(), size()}; }

  /// Waits for the default stream and those that block on it, and copies the elements.
  [[nodiscard]] std::vector<Element> to_host() const {
    std::vector<Element> result(size());
    check_cuda(cudaMemcpy(result.data(), data(), size() * sizeof(Element), cudaMemcpyDeviceToHost),
               "copying from the GPU");
    return result;
  }

 private:
  struct Free {
    void operator()(Element* data) const { cudaFree(data); }
  };
  std::unique_ptr<Element, Free> data_;
  std::size_t size_;
};

/// A property of the current device.
inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check_cuda(cudaGetDevice(&device), "finding the GPU");
  check_cuda(cudaDeviceGetAttribute(&value, attribute, device), "asking the GPU for its limits");
  return value;
}

template <class Kernel>
cudaFuncAttributes kernel_attributes(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel)),
             "loading a kernel");
  return attributes;
}

/// How many blocks of `kernel` the current device holds at once. Throws `std::invalid_argument`
/// with the cause if it cannot run a block of that size.
template <class Kernel>
int resident_blocks(Kernel* kernel, int block_size, std::size_t shared_bytes = 0) {
  const cudaFuncAttributes attributes = kernel_attributes(kernel);
  if (block_size < 1 || block_size > attributes.maxThreadsPerBlock) {
    throw std::invalid_argument("block_size " + std::to_string(block_size) +
                                " cannot work: on this GPU the kernel takes 1 to " +
                                std::to_string(attributes.maxThreadsPerBlock) + " threads");
  }
  const std::size_t room =
      device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - attributes.sharedSizeBytes;
  if (shared_bytes > room) {
    throw std::invalid_argument("block_size " + std::to_string(block_size) +
                                " cannot work: it needs " + std::to_string(shared_bytes) +
                                " bytes of shared memory, and this GPU has " +
                                std::to_string(room));
  }
  if (shared_bytes > static_cast<std::size_t>(attributes.maxDynamicSharedSizeBytes)) {
    check_cuda(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                                    cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    static_cast<int>(shared_bytes)),
               "reserving shared memory");
  }
  int blocks = 0;
  check_cuda(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block_size, shared_bytes),
      "sizing a grid");
  return std::max(blocks, 1) * device_attribute(cudaDevAttrMultiProcessorCount);
}

namespace detail {

struct KernelLaunch {
  const void* kernel = nullptr;
  std::size_t blocks = 0;
  int block_size = 0;
  std::size_t shared_bytes = 0;
  bool cooperative = false;  ///< all blocks are resident at once, and may wait for one another

  /// `arguments` point to values of exactly the types of the kernel's parameters.
  void queue(cudaStream_t stream, std::initializer_list<const void*> arguments) const {
    void** values = const_cast<void**>(arguments.begin());
    const dim3 grid(static_cast<unsigned>(blocks));
    check_cuda(
        cooperative
            ? cudaLaunchCooperativeKernel(kernel, grid, block_size, values, shared_bytes, stream)
            : cudaLaunchKernel(kernel, grid, block_size, values, shared_bytes, stream),
        "launching a kernel");
  }
};

}  // namespace detail

}  // namespace twinbench
