// One-file plugins, compiled on first use and kept in the user's cache.
//
// A build's key is the hash of its recipe. KEY.inputs lists the library and every file that went
// into it, each with its hash, and the build is used only while all those hashes hold. A library is
// never replaced, so a run is not disturbed when another one builds a later version of its source.
#pragma once

#include <cstddef>
#include <filesystem>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "compile/build.hpp"

namespace twinbench::harness {

/// Whether a plugin's path names a file to compile.
bool is_source_file(const std::filesystem::path& path);

struct BuiltPlugin {
  std::string library;                         ///< its path
  std::string description;                     ///< the compilers and their flags
  std::map<std::string, std::string> sources;  ///< the hashes of the user's own files, by path
};

/// Several threads, and several processes, may use it at once.
class PluginCache {
 public:
  /// The code is for this model of CPU, and for this compute capability, which may be empty.
  PluginCache(Installation installation, std::string cpu, std::string gpu, std::size_t jobs)
      : installation_(std::move(installation)),
        cpu_(std::move(cpu)),
        gpu_(std::move(gpu)),
        jobs_(jobs) {}

  /// `constants` are compiled-in settings that are off their defaults. It gives the same answer for
  /// as long as this object lives, even if the file changes. Throws `CompileError`.
  const BuiltPlugin& get(const std::filesystem::path& source, const Values& constants = {});

  [[nodiscard]] const Installation& installation() const { return installation_; }
  [[nodiscard]] std::size_t jobs() const { return jobs_; }

 private:
  BuiltPlugin find_or_build(const std::filesystem::path& source, const Values& constants);

  Installation installation_;
  std::string cpu_;
  std::string gpu_;
  std::size_t jobs_;
  std::mutex members_;
  std::optional<Toolchain> toolchain_;
  std::map<std::pair<std::string, Values>, std::shared_future<BuiltPlugin>> known_;
};

}  // namespace twinbench::harness
