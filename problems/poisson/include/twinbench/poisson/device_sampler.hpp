// Fills arrays with Poisson draws that may each have their own rate, on the GPU. For many draws at
// one rate, <twinbench/poisson/device_table.hpp> is faster.
#pragma once

#include <twinbench/common/cuda.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/poisson/bulk.hpp>

#include <cstdint>
#include <span>

namespace twinbench::poisson {

/// A method's kernel, with the launch that suits the current device. `Real` is float or double.
template <class Real>
class DeviceSampler : public DeviceWork {
 public:
  /// Throws `std::invalid_argument` if the device cannot run blocks of `options.block_size`.
  explicit DeviceSampler(Method method = Method::inversion, const CudaOptions& options = {});

  /// Gives the same bits as the CPU's `sample`. Both arrays are in device memory. It queues the
  /// work on the options' stream and does not wait.
  void sample(Rates<Real> rates, RandomStream stream, std::span<std::int32_t> counts) const;

 private:
  Method method_;
  int resident_blocks_ = 0;
};

}  // namespace twinbench::poisson
