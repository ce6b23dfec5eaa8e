// Input files that travel inside a run's record, so that the record alone can repeat the run.
#pragma once

#include <filesystem>
#include <vector>

#include "plan/plan.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

inline constexpr std::size_t most_embedded_bytes = std::size_t{256} << 10;

/// Gives each of `files` its bytes, while they come to no more than `most_embedded_bytes` in all,
/// and warns of each file that is left out.
void embed_small_files(const Plan& plan, std::vector<FileRecord>& files);

/// Writes an embedded file into `folder`, under the last part of its name, and gives its path.
/// Throws `InputError` if the bytes are not those that were hashed.
std::filesystem::path restore_file(const FileRecord& file, const std::filesystem::path& folder);

}  // namespace twinbench::harness
