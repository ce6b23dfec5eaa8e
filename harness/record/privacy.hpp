// Records are shared and committed, so they name neither their machine nor places on it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "record/record.hpp"

namespace twinbench::harness {

/// Stands for the folders of a path that a record leaves out.
inline constexpr std::string_view hidden_folders = "...";

/// The way from the folder `from` to `path`. Where that would lead through the root or above the
/// home folder, and so spell out an absolute path, it is only ".../NAME".
std::string recorded_path(const std::filesystem::path& path,
                          const std::filesystem::path& from = ".");

/// `text` with each absolute path as `recorded_path` gives it. The system's own, such as those
/// under /usr, are the same everywhere and stay.
std::string without_absolute_paths(std::string_view text);

/// `kind` and eight digits, which tell `identity` from others but cannot be traced back to it.
std::string anonymous_label(std::string_view kind, const std::string& identity);

/// Applies `without_absolute_paths` to what a case's plugin has said.
void drop_absolute_paths(CaseRecord& record);

/// A run for a report or an export. A stored record may hold a host's name and absolute paths.
RunRecord without_private_details(RunRecord run);

}  // namespace twinbench::harness
