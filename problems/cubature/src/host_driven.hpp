// The integrator on the host and only the integrand on the device, so that every point crosses the
// bus. It is here to be measured, and is given pinned memory and large batches.
#pragma once

#include <twinbench/cubature/detail/launches.hpp>

#include <cstring>

#include "device_memory.hpp"
#include "evaluator.hpp"

namespace twinbench::cubature::detail {

class HostDrivenSolver final : public Solver {
 public:
  HostDrivenSolver(const Plan& plan, Device device, int batch)
      : device_(device),
        components_(plan.components),
        capacity_(std::max(batch, plain_block) + block_multiple),
        staged_(capacity_ * (plan.dimensions + components_)),
        points_(capacity_ * plan.dimensions),
        values_(capacity_ * components_),
        solver_(host_solver(plan, send, block_evaluator(plan, send, CpuOptions{1}, batch), 1)) {}

  Result solve(const void* integrand, const Box& box, RandomStream stream) override {
    integrand_ = integrand;
    return solver_->solve(this, box, stream);
  }

 private:
  static void send(const void* self, const Block& block) {
    static_cast<const HostDrivenSolver*>(self)->evaluate(block);
  }

  void evaluate(const Block& block) const {
    const Count count = block.count;
    const std::size_t row = count * sizeof(double);
    double* points = staged_.data();
    double* values = points + count * block.dimensions;
    for (int axis = 0; axis < block.dimensions; ++axis) {
      std::memcpy(points + axis * count, block.points + axis * block.point_stride, row);
    }
    check_cuda(cudaMemcpyAsync(points_.data(), points, row * block.dimensions,
                               cudaMemcpyHostToDevice, device_.stream),
               "sending points to the GPU");
    const Block there{points_.data(), values_.data(), count, count, block.dimensions, block.count};
    device_.launcher(integrand_, {Kernel::block, (block.count - 1) / kernel_threads + 1, 0,
                                  device_.stream, &there});
    check_cuda(cudaMemcpyAsync(values, values_.data(), row * components_, cudaMemcpyDeviceToHost,
                               device_.stream),
               "fetching values from the GPU");
    device_.wait();
    for (int component = 0; component < components_; ++component) {
      std::memcpy(block.values + component * block.value_stride, values + component * count, row);
    }
  }

  Device device_;
  int components_;
  std::size_t capacity_;
  PinnedArray<double> staged_;
  DeviceArray<double> points_;
  DeviceArray<double> values_;
  std::unique_ptr<Solver> solver_;
  const void* integrand_ = nullptr;
};

}  // namespace twinbench::cubature::detail
