// What the readers of other tools' JSON share. A file is one occasion.
#pragma once

#include <functional>
#include <map>

#include "record/json.hpp"
#include "record/json_outline.hpp"
#include "store/import/file.hpp"

namespace twinbench::harness {

class ToolFile;

/// It may throw any exception, whose message then gets the file and the line.
using ToolReader = void(const Json& root, ToolFile& file);

ToolReader read_google_benchmark;
ToolReader read_nvbench;
ToolReader read_pytest_benchmark;
ToolReader read_hyperfine;

class ToolFile {
 public:
  ToolFile(const std::string& path, const JsonOutline& outline, const ImportOptions& options)
      : outline_(outline), options_(options), file_{path} {}

  /// Throws `InputError`.
  ImportedFile read(ToolReader* reader);

  /// Errors are now about the line on which this key first stands.
  void look_at(std::string_view key);

  /// Calls `take` with each object of a list of the root, and errors are then about its line.
  void each_of(const Json& root, const char* key, const std::function<void(const Json&)>& take);

  [[nodiscard]] std::size_t line() const { return line_; }

  /// Without a `time`, it is that of the options, or in the file's name, or when it was written.
  Occasion& set_occasion(std::string_view tool, std::optional<Timestamp> time = {});

  /// The subject's unit is seconds. A second benchmark of one name is called "NAME #2".
  void add(Subject subject, ImportedValue value);

 private:
  const JsonOutline& outline_;
  const ImportOptions& options_;
  ImportedFile file_;
  std::size_t line_ = 1;
  std::map<Subject, int> uses_;
};

// These throw `std::invalid_argument` for a member that is missing or of another type.

const Json& member(const Json& object, const char* key, bool (Json::*is_right)() const noexcept,
                   const char* wanted);

std::string text_member(const Json& object, const char* key, const char* fallback = nullptr);

/// At least 0.
double time_member(const Json& object, const char* key);

bool flag_member(const Json& object, const char* key);

/// Throws `std::invalid_argument` unless `text`, the value of `key`, is a time.
Timestamp require_timestamp(const char* key, const std::string& text);

}  // namespace twinbench::harness
