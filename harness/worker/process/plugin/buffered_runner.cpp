#include "worker/process/plugin/buffered_runner.hpp"

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <cstring>

namespace twinbench::harness {

void BufferedRunner::start() {
  if (task_.implementation.device == cuda_device) {
    driver_ = std::make_unique<CudaDriver>();
    driver_->start();
  }
}

void BufferedRunner::load(const std::vector<ArrayView>& inputs) {
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    std::memcpy(inputs_[index].on_host().data, inputs[index].data, inputs[index].layout.bytes());
  }
}

Buffer BufferedRunner::make_buffer(const ArrayLayout& layout) const {
  // A fence would hide from a sanitizer the very overrun that it is run to locate.
  return {layout, driver(), task_.mode != VisitMode::profile, task_.conditions.pageable};
}

void BufferedRunner::allocate_inputs() {
  for (const ArrayLayout& layout : std::span(task_.prepared.inputs).subspan(inputs_.size())) {
    inputs_.push_back(make_buffer(layout));
  }
}

std::vector<Check> BufferedRunner::find_faults(const std::vector<Buffer>& outputs,
                                               const std::vector<ArrayView>& pristine_inputs,
                                               bool uploaded) const {
  std::vector<Check> found;
  for (const std::vector<Buffer>* buffers : {&inputs_, &outputs}) {
    for (const Buffer& buffer : *buffers) {
      const std::size_t after = buffer.breaches_after();
      if (const std::size_t count = after + buffer.breaches_before(); count > 0) {
        const char* side = after > 0 ? "past the end" : "before the start";
        found.push_back({"bounds", static_cast<double>(count), 0,
                         fmt::format("it wrote {} of '{}'", side, buffer.layout().name)});
      }
    }
  }
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    const ArrayView& pristine = pristine_inputs[index];
    if (uploaded) {
      inputs_[index].download(pristine.layout.bytes());
      wait();
    }
    if (std::memcmp(inputs_[index].on_host().data, pristine.data, pristine.layout.bytes()) != 0) {
      found.push_back({"inputs_unchanged", 1, 0,
                       fmt::format("it changed the input '{}'", pristine.layout.name)});
    }
  }
  return found;
}

}  // namespace twinbench::harness
