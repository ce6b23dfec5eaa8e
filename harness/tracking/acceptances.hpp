// Changes that someone has accepted, in a YAML file that can be committed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/timestamp.hpp"

namespace twinbench::harness {

inline constexpr const char* default_acceptances_file = "twinbench-accepted.yaml";

enum class ChangeKind : std::uint8_t { slowdown, status, digest, absence };

struct Acceptance {
  std::string series;  ///< a name, or a glob
  ChangeKind change = ChangeKind::slowdown;
  Timestamp time = 0;                    ///< when the change first showed
  std::optional<std::string> machine{};  ///< its kind; any if there is none
  std::string note{};
};

/// Throws `InputError` with the place and the cause.
std::vector<Acceptance> read_acceptances(const std::filesystem::path& path);

/// Adds to the end of the file, which need not exist, and keeps its comments. Processes take turns.
/// Throws `InputError` and leaves it as it was if the result could not be read.
void append_acceptances(const std::filesystem::path& path, std::span<const Acceptance> added);

}  // namespace twinbench::harness
