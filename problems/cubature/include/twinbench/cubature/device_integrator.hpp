// Integration on the GPU, from plain C++. <twinbench/cubature/integrand.hpp> says what an integrand
// is; any pointer in one must be to the device's memory.
#pragma once

#include <twinbench/common/cuda.hpp>
#include <twinbench/cubature/detail/launches.hpp>
#include <twinbench/cubature/detail/solver.hpp>

namespace twinbench::cubature {

/// Allocates on the current device all that its options allow, so make one for many integrals. The
/// same seed gives the same bits. Bad options or bounds throw `std::invalid_argument`.
template <class Integrand>
class DeviceIntegrator : public DeviceWork {
 public:
  /// Its kernels have one block size, so `cuda.block_size` must be 0 or 128.
  explicit DeviceIntegrator(int dimensions, const Options& options = {},
                            const CudaOptions& cuda = {})
      : DeviceWork(cuda, detail::kernel_threads),
        solver_(detail::device_solver({dimensions, components_of<Integrand>, options},
                                      detail::cuda_kernels<detail::Kernels, Integrand>().launcher,
                                      cuda.stream)) {
    if (block_size() != detail::kernel_threads) {
      throw std::invalid_argument("an integrator's block_size is " +
                                  std::to_string(detail::kernel_threads));
    }
  }

  DeviceIntegrator(int dimensions, const Options& options, cudaStream_t stream)
      : DeviceIntegrator(dimensions, options, CudaOptions{stream}) {}

  /// Waits for the result, since the host decides when to stop.
  Result integrate(const Integrand& integrand, const Box& box, RandomStream stream = {}) {
    return solver_->solve(&integrand, box, stream);
  }

  /// The same, with the first stream of a seed.
  Result integrate(const Integrand& integrand, const Box& box, std::uint64_t seed) {
    return integrate(integrand, box, RandomStream{seed});
  }

 private:
  std::unique_ptr<detail::Solver> solver_;
};

/// `BatchIntegrator` on the current device. Its memory grows with the largest batch so far.
template <class Integrand>
class DeviceBatchIntegrator : public DeviceWork {
 public:
  explicit DeviceBatchIntegrator(int dimensions, const Options& options = {},
                                 cudaStream_t stream = nullptr)
      : DeviceWork(CudaOptions{stream}, detail::kernel_threads),
        solver_(detail::device_batch_solver(
            {dimensions, components_of<Integrand>, options},
            detail::cuda_kernels<detail::Kernels, Integrand>().launcher, stream)) {}

  /// The integrands are on the host, as is the result, which lasts until the next call.
  const BatchResult& integrate(std::span<const Integrand> integrands, const Box& box,
                               RandomStream stream = {}) {
    return solver_->solve({integrands.data(), sizeof(Integrand), integrands.size()}, box, stream);
  }

 private:
  std::unique_ptr<detail::BatchSolver> solver_;
};

}  // namespace twinbench::cubature
