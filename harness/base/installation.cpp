#include "base/installation.hpp"

namespace twinbench::harness {

Installation Installation::of_this_program() {
  return {std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path()};
}

bool Installation::has_cuda_libraries() {
  return TWINBENCH_HAS_CUDA != 0;
}

std::string program_version() {
  return TWINBENCH_VERSION;
}

std::string program_compiler() {
  return TWINBENCH_COMPILER;
}

}  // namespace twinbench::harness
