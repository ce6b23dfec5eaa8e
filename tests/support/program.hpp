// Runs the real program, as a user would, in a folder of its own.
#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/process.hpp"

namespace twinbench::tests {

using Words = std::vector<std::string>;

/// The build tree or bundle that this test program is in.
std::filesystem::path installation_root();

/// A file that the tests' build puts beside them.
std::string fixture(const std::string& name);

/// A file of the public test data. Skips the test unless TWINBENCH_TEST_DATA names their folder.
std::string public_data(const std::string& name);

/// For `--set`, where a call would pass the usual timeout under compute-sanitizer.
inline constexpr const char* sanitizers_timeout = "measure.timeout=30min";

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
  nlohmann::json json;  ///< what --json wrote, if anything

  /// The first case of this implementation. Throws if there is none.
  [[nodiscard]] const nlohmann::json& of(const std::string& implementation) const;
  [[nodiscard]] std::string status(const std::string& implementation) const;
  [[nodiscard]] std::string reason(const std::string& implementation) const;
};

class Workspace {
 public:
  Workspace();

  [[nodiscard]] std::filesystem::path path(const std::string& name) const;
  void write(const std::string& name, const std::string& text) const;

  [[nodiscard]] harness::Launch launch(const Words& words) const;
  [[nodiscard]] Outcome twinbench(const Words& words) const;

  /// Runs a spec, in two short rounds unless it says otherwise.
  [[nodiscard]] Outcome run(const std::string& spec, const Words& more = {}) const;

  /// Adds a fixture to TWINBENCH_PLUGIN_PATH.
  void add_plugin(const std::string& name);

  /// Puts first in PATH a python3 that has NumPy, or skips the test.
  void use_numpy();

  /// Skips the test unless the program finds a GPU and was built with CUDA.
  void require_gpu() const;

  std::map<std::string, std::optional<std::string>> environment;

 private:
  harness::TemporaryFolder folder_;
};

}  // namespace twinbench::tests
