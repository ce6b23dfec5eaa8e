// What the runners of implementations in this process share: the device, and the inputs.
#pragma once

#include <memory>
#include <vector>

#include "worker/process/plugin/buffer.hpp"
#include "worker/process/plugin/runner.hpp"

namespace twinbench::harness {

class BufferedRunner : public Runner {
 public:
  explicit BufferedRunner(const VisitTask& task) : task_(task) {}

  void start() override;
  void load(const std::vector<ArrayView>& inputs) override;

 protected:
  [[nodiscard]] const VisitTask& task() const { return task_; }

  /// Null on the CPU.
  [[nodiscard]] const CudaDriver* driver() const { return driver_.get(); }

  void wait() const {
    if (driver_) {
      driver_->wait();
    }
  }

  [[nodiscard]] Buffer make_buffer(const ArrayLayout& layout) const;
  void allocate_inputs();
  [[nodiscard]] const std::vector<Buffer>& inputs() const { return inputs_; }

  /// A failed check for each array whose bounds were crossed, and each input that differs from its
  /// pristine copy. With `uploaded`, the device's copy is the one compared.
  [[nodiscard]] std::vector<Check> find_faults(const std::vector<Buffer>& outputs,
                                               const std::vector<ArrayView>& pristine_inputs,
                                               bool uploaded) const;

 private:
  const VisitTask& task_;
  std::unique_ptr<CudaDriver> driver_;
  std::vector<Buffer> inputs_;
};

}  // namespace twinbench::harness
