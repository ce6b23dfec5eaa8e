// The GPU's own record of what it did, from NVIDIA's profiling library, loaded at run time.
#pragma once

#include <boost/dll/shared_library.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

/// A kernel's launch, a copy or a fill. The times are in nanoseconds.
struct GpuOperation {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::optional<KernelRecord> kernel{};  ///< with its mangled name
};

/// Recording slows every launch and cannot be wholly undone, so it begins after the wall-clock
/// times have been taken, and lasts until the process ends.
class Cupti {
 public:
  /// `cuda` is the latest version that the driver supports. Throws with a reason for the user.
  explicit Cupti(const std::string& cuda);

  /// The operations since the last call, on all streams. The device must be idle.
  [[nodiscard]] std::vector<GpuOperation> take() const;

 private:
  void check(int result) const;

  boost::dll::shared_library library_;
};

}  // namespace twinbench::harness
