// The problems and implementations of every plugin that was found.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/declarations.hpp"
#include "compile/plugin_cache.hpp"
#include "worker/host/workers.hpp"

namespace twinbench::harness {

struct Catalog {
  std::vector<Plugin> plugins;
  std::map<std::string, std::string> unusable;  ///< why a file could not be loaded, by its path
  std::string installation;

  /// A user's problem replaces a shipped one of the same name, with its shipped implementations.
  void add(Plugin plugin);

  [[nodiscard]] std::vector<const Problem*> problems() const;
  [[nodiscard]] std::vector<const Implementation*> implementations(
      const std::string& problem) const;

  // These throw `InputError` if no plugin defines the name, or if two do.
  [[nodiscard]] const Problem& problem(const std::string& name) const;
  [[nodiscard]] const Implementation& implementation(const std::string& problem,
                                                     const std::string& name) const;

  [[nodiscard]] ProblemSource source_of(const Problem& problem) const {
    return {plugins[problem.plugin].library, installation, problem};
  }

  /// A message for each name that two plugins define, with both files.
  [[nodiscard]] std::vector<std::string> conflicts() const;

  /// A message for each implementation whose problem no plugin defines.
  [[nodiscard]] std::vector<std::string> orphans() const;
};

/// The plugins at a path: a library, a source, a manifest, or a folder. In a folder they are its
/// `*.so`, its manifest, and the manifests of its folders.
std::vector<std::filesystem::path> plugin_files(const std::filesystem::path& path);

/// Describes each file once, a library or a script in a worker and a manifest by reading it. A
/// source is compiled first, which may throw `CompileError`. Those that are among `shipped` must
/// come first.
Catalog load_catalog(const std::vector<std::filesystem::path>& files, const Workers& workers,
                     PluginCache& cache, const std::vector<std::filesystem::path>& shipped = {});

}  // namespace twinbench::harness
