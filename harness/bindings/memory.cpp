#include "bindings/memory.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

namespace twinbench::harness {

const CudaDriver& shared_driver() {
  // It is never destroyed, since a language may free its arrays while the process ends.
  static const CudaDriver* const driver = [] {
    auto started = std::make_unique<CudaDriver>();
    started->start();
    return started.release();
  }();
  driver->enter();
  return *driver;
}

HeldArray allocate_held(const ArrayLayout& layout, bool on_device) {
  Mapping memory = on_device ? shared_driver().allocate(layout.bytes()) : allocate_array(layout);
  if (on_device) {
    memory = {
        memory.get(), [inner = memory](std::byte* /*data*/) mutable {
          try {
            shared_driver();
          } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it has shut down
          }
          inner.reset();
        }};
  }
  return {{layout, memory.get()}, on_device, memory};
}

void copy_to_host(const StridedArray& source, const StridedArray& target) {
  if (!source.on_device) {
    return convert(source, target);
  }
  const CudaDriver& driver = shared_driver();
  const std::span<std::byte> extent = source.extent();
  std::vector<std::byte> bytes(extent.size());
  driver.wait();  // for whichever stream is writing it
  driver.download(bytes, extent.data());
  driver.wait();
  convert({source.layout, source.strides, bytes.data() + (source.data - extent.data())}, target);
}

HeldArray held_copy(const StridedArray& source, std::int32_t type, bool on_device) {
  const ArrayLayout layout{source.layout.name, type, source.layout.shape};
  HeldArray on_host = allocate_held(layout, false);
  copy_to_host(source, StridedArray::in_row_order(on_host.view));
  if (!on_device) {
    return on_host;
  }
  HeldArray copy = allocate_held(layout, true);
  shared_driver().upload(copy.view.data, on_host.view.bytes());
  shared_driver().wait();
  return copy;
}

}  // namespace twinbench::harness
