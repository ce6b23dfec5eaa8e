// What the integrators on the device share.
#pragma once

#include <twinbench/common/cuda.hpp>

#include <twinbench/cubature/detail/launches.hpp>
#include "refiner.hpp"

namespace twinbench::cubature::detail {

struct Device {
  Launcher launcher;
  cudaStream_t stream;

  void wait() const { check_cuda(cudaStreamSynchronize(stream), "integrating on the GPU"); }

  /// From pageable memory, CUDA has read the elements by the time that it returns.
  template <class Element>
  void send(const Element* first, std::size_t count, Element* target) const {
    check_cuda(
        cudaMemcpyAsync(target, first, count * sizeof(Element), cudaMemcpyHostToDevice, stream),
        "copying to the GPU");
  }

  template <class Element>
  std::vector<Element> fetch(const Element* first, std::size_t count) const {
    std::vector<Element> copy(count);
    check_cuda(cudaMemcpyAsync(copy.data(), first, count * sizeof(Element), cudaMemcpyDeviceToHost,
                               stream),
               "copying from the GPU");
    wait();
    return copy;
  }
};

/// Host memory that kernels can write to, and that copies at full speed.
template <class Element>
class PinnedArray {
 public:
  explicit PinnedArray(std::size_t size) {
    void* data = nullptr;
    check_cuda(cudaHostAlloc(&data, size * sizeof(Element), cudaHostAllocMapped),
               "pinning host memory");
    data_.reset(static_cast<Element*>(data));
  }

  [[nodiscard]] Element* data() const { return data_.get(); }

 private:
  struct Free {
    void operator()(Element* data) const { cudaFreeHost(data); }
  };
  std::unique_ptr<Element, Free> data_;
};

/// The threads that share a slice of a rule's points.
inline int rule_team(int dimensions) {
  return dimensions <= 4 ? 8 : 32;
}

/// The shared memory of a block that applies the rule.
inline std::size_t table_bytes(const RuleLaunch& launch) {
  const std::size_t table =
      sizeof(double) * launch.domain.dimensions * (launch.layout.node_mask + 1);
  return table * (kernel_threads / launch.team) * (launch.domain.has_changes() ? 2 : 1);
}

}  // namespace twinbench::cubature::detail
