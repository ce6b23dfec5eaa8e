// A plugin whose implementations are commands, declared in a file. Reading it runs nothing.
#pragma once

#include <filesystem>

#include "base/declarations.hpp"

namespace twinbench::harness {

inline constexpr const char* manifest_name = "plugin.yaml";

/// Throws `InputError` with the place and the cause.
Plugin read_manifest(const std::filesystem::path& path);

}  // namespace twinbench::harness
