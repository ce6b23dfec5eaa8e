#include "device_adaptive.cuh"
#include "device_strata.cuh"
#include "host_driven.hpp"

namespace twinbench::cubature::detail {
namespace {

class DeviceBackend final : public Backend {
 public:
  explicit DeviceBackend(Device device) : device_(device) {}

  std::unique_ptr<Refiner> adaptive(const Plan& plan, Count memory) override {
    return std::make_unique<DeviceAdaptive>(plan, memory, device_);
  }

  std::unique_ptr<Strata> strata(const Plan& plan, const StrataLimits& limits) override {
    return std::make_unique<DeviceStrata>(plan, limits, device_);
  }

  [[nodiscard]] Count turn() const override { return Count{1} << 22; }

 private:
  Device device_;
};

}  // namespace

std::unique_ptr<Solver> device_solver(const Plan& plan, Launcher launcher, CUstream_st* stream,
                                      int batch) {
  validate(plan);
  if (batch > 0) {
    return std::make_unique<HostDrivenSolver>(plan, Device{launcher, stream}, batch);
  }
  return make_solver(plan, std::make_unique<DeviceBackend>(Device{launcher, stream}));
}

void copy_to_device(std::span<const std::byte> bytes, void* target, CUstream_st* stream) {
  check_cuda(cudaMemcpyAsync(target, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream),
             "storing the result");
}

}  // namespace twinbench::cubature::detail
