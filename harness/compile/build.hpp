// Runs the compilers for one build of a one-file plugin.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>

#include "base/errors.hpp"
#include "compile/recipe.hpp"

namespace twinbench::harness {

/// Its message has the compiler's, with the user's file and line.
class CompileError : public InputError {
 public:
  using InputError::InputError;
};

struct Build {
  std::string library;      ///< its bytes
  std::string description;  ///< the compilers and their flags
  std::string warnings;
  std::map<std::string, std::string> inputs;  ///< the hash of each header and archive, by its path
};

/// Runs up to `jobs` compilers at once. Throws `CompileError`.
Build run_build(const Recipe& recipe, std::size_t jobs);

/// Calls `work` with each number below `count`, on up to `jobs` threads. Rethrows an exception.
void in_parallel(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work);

}  // namespace twinbench::harness
