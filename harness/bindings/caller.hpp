// An implementation that is set up in this process, and is called on a caller's arrays.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <twinbench/bindings.h>
#include "bindings/memory.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

struct CallInput {
  StridedArray array;
  std::uint64_t version = 0;  ///< equal for equal contents; 0 if that is not known
};

struct CallResult {
  std::vector<HeldArray> arrays;
  std::optional<std::string> shortfall;  ///< why it did not converge
};

/// Where the outputs go: to `targets`, of which there is one for each of `Caller::outputs`, or into
/// new arrays where that is null.
struct Destination {
  void* const* targets = nullptr;
  bool on_device = false;

  [[nodiscard]] std::byte* target(std::size_t index) const {
    return targets != nullptr && !on_device ? static_cast<std::byte*>(targets[index]) : nullptr;
  }
};

class Caller {
 public:
  Caller() = default;
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  virtual ~Caller() = default;

  /// Takes the task's new values of these parameters, if it can without a setup.
  [[nodiscard]] virtual bool update(const std::vector<std::string>& /*changed*/) { return false; }

  [[nodiscard]] virtual const std::vector<ArrayLayout>& outputs() const = 0;

  /// The inputs are the task's, in its order and with its shapes, but of any type and on any
  /// device.
  virtual CallResult call(std::uint64_t seed, const std::vector<CallInput>& inputs,
                          Destination destination) = 0;
};

/// `task` must outlive the result. Throws `Declined` if the implementation does not take its point.
std::unique_ptr<Caller> make_caller(const VisitTask& task, TwinbenchStep python_step);

}  // namespace twinbench::harness
