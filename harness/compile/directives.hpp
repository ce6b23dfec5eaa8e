// What a one-file plugin asks of its build, in comments such as
//
//     // twinbench: link fftw3
//     // twinbench: cuda link cublas
//     // twinbench: flags -march=native
//     // twinbench: cuda flags --use_fast_math
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace twinbench::harness {

struct Directives {
  std::vector<std::string> libraries;
  std::vector<std::string> flags;
  // These two apply only where there is an nvcc.
  std::vector<std::string> cuda_libraries;
  std::vector<std::string> cuda_flags;
};

/// Throws `InputError` with the line of a directive that means nothing.
Directives read_directives(const std::filesystem::path& source);

}  // namespace twinbench::harness
