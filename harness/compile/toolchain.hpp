// The compilers that this machine has for one-file plugins.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace twinbench::harness {

struct Compiler {
  std::vector<std::string> command;
  std::string version;
};

struct Toolchain {
  /// Takes the compilers from CXX, CC and CUDACXX, or else from the usual places.
  /// `gpu` is a compute capability such as "9.0", or empty.
  static Toolchain find(const std::string& gpu);

  std::optional<Compiler> cxx;
  std::optional<Compiler> c;
  std::optional<Compiler> nvcc;  ///< absent too if TWINBENCH_CUDA is OFF, or the GPU too old
  std::vector<std::string> cuda_includes;
  std::vector<std::string> cuda_library_folders;
  std::string architecture;  ///< such as "sm_90"
};

struct InstructionSetFlags {
  std::string name;
  std::vector<std::string> flags;
};

/// Those that this CPU has, from the narrowest, with the flags of twinbench_add_simd_sources.
std::vector<InstructionSetFlags> supported_instruction_sets();

}  // namespace twinbench::harness
