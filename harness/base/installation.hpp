// This build of the program, and where its parts lie.
#pragma once

#include <filesystem>
#include <string>

namespace twinbench::harness {

struct Installation {
  std::filesystem::path root;  ///< the folder that holds bin/ and lib/

  /// That of the running program, which is in bin/.
  static Installation of_this_program();

  [[nodiscard]] std::filesystem::path worker() const {
    return root / "lib/twinbench/twinbench-worker";
  }
  [[nodiscard]] std::filesystem::path program() const { return root / "bin/twinbench"; }
  [[nodiscard]] std::filesystem::path bindings() const {
    return root / "lib/twinbench/libtwinbench.so";
  }
  [[nodiscard]] std::filesystem::path plugins() const { return root / "lib/twinbench/plugins"; }
  [[nodiscard]] std::filesystem::path data() const { return root / "share/twinbench"; }

  /// Whether the problems' libraries were built with their GPU code.
  [[nodiscard]] static bool has_cuda_libraries();
};

std::string program_version();
std::string program_compiler();

}  // namespace twinbench::harness
