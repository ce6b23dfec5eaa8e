#include "machine/gpu_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

/// `target` is one of CMake's CUDA_ARCHITECTURES, and `capability` a number such as 86.
bool serves(const std::string& target, int capability) {
  const auto number = leading_number<int>(target);
  // Machine code serves its own generation, and PTX every later one too.
  return number <= capability && (!target.ends_with("-real") || number / 10 == capability / 10);
}

}  // namespace

std::string why_unfit(const std::string& build, const Gpu& gpu) {
  static const Pattern compiler(R"(CUDA: (?:NVIDIA|nvcc) (\d+))");
  static const Pattern architectures("; for sm ([^;]+)");
  // A runtime works with any driver of its own major version, or of a later one.
  if (const auto found = compiler.first_in(build);
      found && leading_number<int>(found->at(1)) > leading_number<int>(gpu.cuda)) {
    return fmt::format(
        "it was built with CUDA {}, and NVIDIA's driver here serves only up to CUDA {}; update the "
        "driver, or build with an older toolkit",
        found->at(1), gpu.cuda);
  }
  std::string capability = gpu.compute_capability;
  std::erase(capability, '.');
  if (const auto found = architectures.first_in(build);
      found && std::ranges::none_of(split_words(found->at(1)), [&](const std::string& target) {
        return serves(target, leading_number<int>(capability));
      })) {
    return fmt::format(
        "it was built for the architectures {}, and this GPU's is {}; build it on this machine, or "
        "with -DCMAKE_CUDA_ARCHITECTURES={}",
        found->at(1), capability, capability);
  }
  return {};
}

}  // namespace twinbench::harness
