// Reads the files that `import` takes: a run's JSON, Google Benchmark's JSON, and CSV.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "record/json_outline.hpp"
#include "store/observation.hpp"

namespace twinbench::harness {

/// What other tools' files do not say.
struct ImportOptions {
  std::optional<std::string> machine{};
  std::string commit{};
  bool higher_is_better = false;
};

/// A value from another tool.
struct ImportedValue {
  std::size_t line = 0;
  std::size_t subject = 0;  ///< places in the file's lists
  std::size_t occasion = 0;
  Status status = Status::passed;
  std::optional<double> value{};
  std::string reason{};
  std::vector<std::string> flags{};  ///< as an `Observation` has them
};

struct ImportedSubject {
  Subject subject;
  std::optional<bool> higher_is_better{};  ///< if the file or the options say
};

/// Either a run, or values with their subjects and occasions.
struct ImportedFile {
  std::string path;
  std::optional<RunRecord> run{};
  std::vector<ImportedSubject> subjects{};
  std::vector<Occasion> occasions{};
  std::vector<ImportedValue> values{};
};

// These throw `InputError` with the file, the line and the cause.

/// Tells the kinds apart by their content.
ImportedFile read_import(const std::string& path, const ImportOptions& options);

ImportedFile read_history_csv(const std::string& path, const ImportOptions& options);

ImportedFile read_google_benchmark(const std::string& path, const JsonOutline& outline,
                                   const ImportOptions& options);

/// How many of a unit of time make a second; nothing for any other unit.
std::optional<double> units_in_a_second(std::string_view unit);

}  // namespace twinbench::harness
