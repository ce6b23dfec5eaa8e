// Writes a working plugin from the installed templates, for a user to start from.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/installation.hpp"
#include "plan/catalog.hpp"

namespace twinbench::harness {

/// The plugin is an implementation of the named problem, or without a name a new problem. Gives its
/// name. Throws `InputError` unless `folder` is new or empty.
std::string write_new_plugin(const std::filesystem::path& folder,
                             const std::optional<std::string>& problem_name, const Catalog& catalog,
                             const Installation& installation);

}  // namespace twinbench::harness
