// A run in a file that only grows, a line of JSON at a time. Unlike SQLite it needs no locks, so it
// is safe on a network's file system as long as one process writes it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "base/files.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

inline constexpr const char* journal_extension = ".jsonl";

/// Each function that writes is durable when it returns.
class Journal {
 public:
  /// Creates the file, or drops from it a last line that was cut short. Throws, and leaves it
  /// untouched, if it is no journal or another process is seen to write it.
  explicit Journal(std::filesystem::path path);

  /// Replaces the header before it.
  void put_header(const RunHeader& header) const;

  /// Adds the cases of a point, or replaces those that are at that place.
  void put_cases(std::size_t first, std::span<const CaseRecord> cases) const;

 private:
  void append(const std::string& line) const;

  std::filesystem::path path_;
  Descriptor file_;
};

/// Absent if there is no file, or no whole line in it. Throws `InputError` if it is no journal.
std::optional<RunRecord> read_journal(const std::filesystem::path& path);

}  // namespace twinbench::harness
