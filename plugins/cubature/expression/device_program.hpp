// An expression's kernels, compiled at run time.
#pragma once

#include <twinbench/cubature/detail/solver.hpp>

#include <array>
#include <string>

#include "program.hpp"

namespace twinbench::expression {

struct DeviceCode {
  std::string image;
  bool was_cached;
};

/// Code for a GPU of this compute capability, such as 90: PTX if that is newer than NVRTC, and
/// otherwise machine code. It needs NVRTC but no GPU.
/// Results are kept under $XDG_CACHE_HOME/twinbench, or ~/.cache/twinbench, if that can be written.
DeviceCode compile_for_device(const Program& program, int architecture);

/// The kernels, loaded on the current device.
class DeviceProgram {
 public:
  explicit DeviceProgram(const Program& program);

  /// A `cubature::detail::Launcher`, whose integrand is a `DeviceProgram`.
  static void launch(const void* self, const cubature::detail::Launch& launch);
  /// One whose integrand is a `MemberHeader` that points to a `DeviceProgram`.
  static void launch_member(const void* member, const cubature::detail::Launch& launch);

 private:
  std::shared_ptr<void> module_;
  std::array<void*, 5> kernels_{};
};

}  // namespace twinbench::expression
