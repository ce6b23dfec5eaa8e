// The commands that build a one-file plugin. They run in a folder of their own, in which `include`
// and `source` are links to twinbench's headers and to the file's folder. nvcc hands its arguments
// to a shell, so no name of the user's may be among them.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "base/installation.hpp"
#include "base/value.hpp"
#include "compile/directives.hpp"
#include "compile/toolchain.hpp"

namespace twinbench::harness {

/// A generated source that includes the user's file, and how it is compiled.
struct Unit {
  std::string file;
  std::string text;
  const Compiler* compiler = nullptr;
  std::vector<std::string> flags;  ///< those that shape the code, which a record keeps
  std::vector<std::string> search_flags;
};

/// A model that the file gives to a problem's `add_problem`.
struct ModelUse {
  std::string problem;
  std::string type;

  auto operator<=>(const ModelUse&) const = default;
};

class Recipe {
 public:
  /// Throws `InputError` for a bad directive, and another error if the compiler is missing.
  Recipe(std::filesystem::path source, Values constants, const Toolchain& toolchain,
         Installation installation);

  [[nodiscard]] const std::filesystem::path& source() const { return source_; }
  [[nodiscard]] std::filesystem::path headers() const { return installation_.root / "include"; }

  /// The file as a plugin. With `exact`, it rounds as the libraries do: alike on both devices.
  [[nodiscard]] Unit main_unit(bool exact) const;

  /// The models' kernels, for each instruction set and for the GPU, as twinbench_add_model has
  /// them.
  [[nodiscard]] std::vector<Unit> kernel_units(const std::set<ModelUse>& models) const;

  /// It prints each file that it reads.
  [[nodiscard]] std::vector<std::string> link_command(const std::vector<std::string>& objects,
                                                      const std::string& output) const;

  [[nodiscard]] std::vector<std::string> libraries() const;

  /// All that decides the build, apart from the contents of the files that it reads.
  [[nodiscard]] std::string fingerprint() const;

 private:
  [[nodiscard]] Unit host_unit(const std::string& file, std::string text, bool exact) const;
  [[nodiscard]] Unit cuda_unit(const std::string& file, std::string text, bool exact) const;
  [[nodiscard]] std::string around_source(const std::string& before,
                                          const std::string& after) const;
  [[nodiscard]] bool is_c() const { return source_.extension() == ".c"; }

  std::filesystem::path source_;
  Values constants_;
  const Toolchain& toolchain_;
  Installation installation_;
  Directives directives_;
};

}  // namespace twinbench::harness
