// The problems and implementations of every plugin that was found.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/declarations.hpp"
#include "worker/workers.hpp"

namespace twinbench::harness {

struct Catalog {
  std::vector<Plugin> plugins;
  std::vector<std::string> unusable;  ///< a message for each file that could not be loaded

  void add(Plugin plugin);

  /// If a plugin that is not among `files` defines `problem`, those that are lose their own
  /// definition of it, and their implementations of it.
  void give_way(const std::vector<std::filesystem::path>& files, const std::string& problem);

  [[nodiscard]] std::vector<const Problem*> problems() const;
  [[nodiscard]] std::vector<const Implementation*> implementations(
      const std::string& problem) const;

  // These throw `InputError` if no plugin defines the name, or if two do.
  [[nodiscard]] const Problem& problem(const std::string& name) const;
  [[nodiscard]] const Implementation& implementation(const std::string& problem,
                                                     const std::string& name) const;

  /// A message for each name that two plugins define, with both files.
  [[nodiscard]] std::vector<std::string> conflicts() const;

  /// A message for each implementation whose problem no plugin defines.
  [[nodiscard]] std::vector<std::string> orphans() const;
};

/// The plugins at a path: a library, a manifest, or a folder. In a folder they are its `*.so`, its
/// manifest, and the manifests of its folders.
std::vector<std::filesystem::path> plugin_files(const std::filesystem::path& path);

/// Describes each file once, a library in a worker and a manifest by reading it.
Catalog load_catalog(const std::vector<std::filesystem::path>& files, const Workers& workers);

}  // namespace twinbench::harness
