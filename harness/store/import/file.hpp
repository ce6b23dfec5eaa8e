// Reads the files that `import` takes: a run's JSON, other tools' JSON, and CSV.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/observation.hpp"

namespace twinbench::harness {

/// What other tools' files do not say.
struct ImportOptions {
  std::optional<std::string> machine{};
  std::string commit{};
  bool higher_is_better = false;
  std::optional<Timestamp> date{};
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
  std::size_t missing = 0;                ///< rows without a value
  std::vector<std::string> case_texts{};  ///< the run's cases as JSON, if that is at hand
  bool is_stored = false;                 ///< it comes from a store, where a shard stays one
};

// These throw `InputError` with the file, the line and the cause.

/// Tells the kinds apart by their content.
ImportedFile read_import(const std::string& path, const ImportOptions& options);

ImportedFile read_history_csv(const std::string& path, std::string_view text,
                              const ImportOptions& options);

/// The end of the message for a file of no known kind.
inline constexpr std::string_view importable_kinds =
    "import takes a twinbench run's JSON or a twinbench store; the JSON of Google Benchmark, "
    "nvbench, pytest-benchmark or hyperfine; or CSV with a time, a name and a value";

}  // namespace twinbench::harness
