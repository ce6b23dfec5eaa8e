// Writes a working plugin from the installed templates, for a user to start from.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/installation.hpp"
#include "plan/catalog.hpp"

namespace twinbench::harness {

/// With neither, it is a new problem.
struct PluginKind {
  std::optional<std::string> problem;  ///< of which it is an implementation
  std::optional<std::string> model;    ///< the kind of problem for which it is a model
};

/// Writes one file if `path` names a source, and otherwise a CMake project. Gives the plugin's
/// name. Throws `InputError` rather than replace anything.
std::string write_new_plugin(const std::filesystem::path& path, const PluginKind& kind,
                             const Catalog& catalog, const Installation& installation);

/// Whether the name is that of a plugin in one file, and not of a folder.
bool is_one_file(const std::filesystem::path& path);

}  // namespace twinbench::harness
