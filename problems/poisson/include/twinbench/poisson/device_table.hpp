// Poisson draws at one rate on the GPU.
#pragma once

#include <twinbench/common/cuda.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/poisson/table.hpp>
#include <twinbench/poisson/table_view.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace twinbench::poisson {

/// A copy of a table on the current device, with the launch that suits it.
class DeviceTable : public DeviceWork {
 public:
  /// Throws `std::invalid_argument` if the device cannot run blocks of `options.block_size`.
  explicit DeviceTable(const Table& table, const CudaOptions& options = {});

  /// For use in your own kernels, while this table lives.
  [[nodiscard]] TableView view() const { return view_; }

  /// Fills `counts`, which is in device memory, with the same bits as the CPU's `sample`. It
  /// queues the work on the options' stream and does not wait.
  void sample(RandomStream stream, std::span<std::int32_t> counts) const;

 private:
  DeviceArray<std::uint32_t> entries_;
  DeviceArray<std::uint32_t> remainders_;
  TableView view_;
  std::size_t shared_bytes_ = 0;
  int resident_blocks_ = 0;
};

}  // namespace twinbench::poisson
