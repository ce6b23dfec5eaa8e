// A plugin whose problems and implementations are commands, declared in a file. Reading it runs
// nothing.
#pragma once

#include <filesystem>

#include "base/declarations.hpp"

namespace twinbench::harness {

inline constexpr const char* manifest_name = "plugin.yaml";

/// Throws `InputError` with the place and the cause.
Plugin read_manifest(const std::filesystem::path& path);

/// A Python file, which gives its own manifest when it is asked.
inline bool is_script(const std::filesystem::path& path) {
  return path.extension() == ".py";
}

Plugin read_script_manifest(const std::string& text, const std::filesystem::path& script);

}  // namespace twinbench::harness
