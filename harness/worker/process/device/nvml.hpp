// NVIDIA's management library, loaded at run time. Many machines lack it or a part of it, so
// nothing here throws: what cannot be read is absent.
#pragma once

#include <boost/dll/shared_library.hpp>

#include <cstdint>
#include <optional>
#include <string>

#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

class Nvml {
 public:
  /// For the GPU with this UUID. NVML's numbers for the GPUs need not be CUDA's.
  explicit Nvml(const std::string& uuid);

  [[nodiscard]] bool has_gpu() const { return gpu_ != nullptr; }

  /// Such as "580.65.06".
  [[nodiscard]] std::string driver_release() const;

  /// Those parts of the state that change from one round to the next.
  [[nodiscard]] GpuState activity() const;
  [[nodiscard]] GpuState state() const;

  /// By all processes.
  [[nodiscard]] std::optional<std::int64_t> used_bytes() const;

  /// Since the driver was loaded. The count moves in steps, tens of milliseconds apart.
  [[nodiscard]] std::optional<double> joules() const;

 private:
  /// The function's status, or -1 if this library lacks the function.
  template <class... Arguments>
  int invoke(const char* function, Arguments... arguments) const;

  /// Calls a function that takes the GPU, `arguments`, and a pointer to its answer.
  template <class Answer, class... Arguments>
  std::optional<Answer> ask(const char* function, Arguments... arguments) const;

  boost::dll::shared_library library_;
  void* gpu_ = nullptr;
};

}  // namespace twinbench::harness
