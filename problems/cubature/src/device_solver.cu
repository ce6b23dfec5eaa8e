#include "batch/device_batch.cuh"
#include "block_sender.hpp"
#include "device_adaptive.cuh"
#include "device_strata.cuh"
#include "evaluator.hpp"

namespace twinbench::cubature::detail {
namespace {

class DeviceBackend final : public Backend {
 public:
  DeviceBackend(const Plan& plan, Device device)
      : device_(device), sender_(plan, device, points_in_a_scan), changes_(plan.dimensions) {}

  std::unique_ptr<Refiner> adaptive(const Plan& plan, Count memory) override {
    return std::make_unique<DeviceAdaptive>(plan, memory, device_);
  }

  std::unique_ptr<Strata> strata(const Plan& plan, const StrataLimits& limits) override {
    return std::make_unique<DeviceStrata>(plan, limits, device_);
  }

  [[nodiscard]] Pace pace() const override {
    return {Count{1} << 26, Count{1} << 28, Count{1} << 22, 12};
  }

  void evaluate(const void* integrand, const Block& block) override {
    sender_.evaluate(integrand, block);
  }

  const Change* place(std::span<const Change> changes) override {
    device_.send(changes.data(), changes.size(), changes_.data());
    return changes_.data();
  }

 private:
  static constexpr Count points_in_a_scan = 4096;

  Device device_;
  BlockSender sender_;
  DeviceArray<Change> changes_;
};

/// The integrator on the host and only the integrand on the device, so that every point crosses the
/// bus. It is here to be measured, and is given pinned memory and large batches.
class HostDrivenSolver final : public Solver {
 public:
  HostDrivenSolver(const Plan& plan, Device device, int batch)
      : sender_(plan, device, std::max(batch, plain_block) + block_multiple),
        solver_(make_solver(
            plan, host_backend(plan, send, block_evaluator(plan, send, CpuOptions{1}, batch), 1))) {
  }

  Result solve(const void* integrand, const Box& box, RandomStream stream) override {
    integrand_ = integrand;
    return solver_->solve(this, box, stream);
  }

 private:
  static void send(const void* self, const Block& block) {
    const auto& solver = *static_cast<const HostDrivenSolver*>(self);
    solver.sender_.evaluate(solver.integrand_, block);
  }

  BlockSender sender_;
  std::unique_ptr<Solver> solver_;
  const void* integrand_ = nullptr;
};

}  // namespace

std::unique_ptr<Solver> device_solver(const Plan& plan, Launcher launcher, CUstream_st* stream,
                                      int batch) {
  validate(plan);
  if (batch > 0) {
    return std::make_unique<HostDrivenSolver>(plan, Device{launcher, stream}, batch);
  }
  return make_solver(plan, std::make_unique<DeviceBackend>(plan, Device{launcher, stream}));
}

std::unique_ptr<BatchSolver> device_batch_solver(const Plan& plan, Launcher launcher,
                                                 CUstream_st* stream) {
  validate(plan);
  const Device device{launcher, stream};
  return std::make_unique<DeviceBatch>(plan, device, std::make_unique<DeviceBackend>(plan, device));
}

void copy_to_device(std::span<const std::byte> bytes, void* target, CUstream_st* stream) {
  check_cuda(cudaMemcpyAsync(target, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream),
             "storing the result");
}

}  // namespace twinbench::cubature::detail
