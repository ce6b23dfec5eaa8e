// Evaluates points from the host's memory on the device, through pinned memory.
#pragma once

#include <algorithm>
#include <cstddef>

#include <cstring>
#include <twinbench/cubature/detail/launches.hpp>
#include "device_memory.hpp"

namespace twinbench::cubature::detail {

class BlockSender {
 public:
  /// It sends up to `batch` points at a time.
  BlockSender(const Plan& plan, Device device, Count batch)
      : device_(device),
        components_(plan.components),
        capacity_(batch),
        staged_(capacity_ * (plan.dimensions + components_)),
        points_(capacity_ * plan.dimensions),
        values_(capacity_ * components_) {}

  void evaluate(const void* integrand, const Block& block) const {
    for (Count first = 0; first < block.count; first += capacity_) {
      send(integrand, block, first, std::min(capacity_, block.count - first));
    }
  }

 private:
  void send(const void* integrand, const Block& block, Count first, Count count) const {
    const std::size_t row = count * sizeof(double);
    double* points = staged_.data();
    double* values = points + count * block.dimensions;
    for (int axis = 0; axis < block.dimensions; ++axis) {
      std::memcpy(points + axis * count, block.points + axis * block.point_stride + first, row);
    }
    check_cuda(cudaMemcpyAsync(points_.data(), points, row * block.dimensions,
                               cudaMemcpyHostToDevice, device_.stream),
               "sending points to the GPU");
    const Block there{points_.data(), values_.data(),   count,
                      count,          block.dimensions, static_cast<int>(count)};
    device_.launcher(integrand, {Kernel::block, (there.count - 1) / kernel_threads + 1, 0,
                                 device_.stream, &there});
    check_cuda(cudaMemcpyAsync(values, values_.data(), row * components_, cudaMemcpyDeviceToHost,
                               device_.stream),
               "fetching values from the GPU");
    device_.wait();
    for (int component = 0; component < components_; ++component) {
      std::memcpy(block.values + component * block.value_stride + first, values + component * count,
                  row);
    }
  }

  Device device_;
  int components_;
  Count capacity_;
  PinnedArray<double> staged_;
  DeviceArray<double> points_;
  DeviceArray<double> values_;
};

}  // namespace twinbench::cubature::detail
