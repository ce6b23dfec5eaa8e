// The SQLite file that keeps every run.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/record.hpp"
#include "store/database.hpp"

namespace twinbench::harness {

/// Each function that writes is one transaction, durable when it returns.
class Store {
 public:
  /// With `create`, a missing file and its folder are made. A file that is no store, or is from a
  /// later release, is refused untouched.
  Store(const std::filesystem::path& path, bool create);

  void begin_run(const RunHeader& header) const;

  /// `first` is the place in the run of the first of `cases`.
  void add_cases(const std::string& run, std::size_t first,
                 std::span<const CaseRecord> cases) const;

  void complete_run(const std::string& run) const;

  /// Oldest first.
  [[nodiscard]] std::vector<RunSummary> runs() const;

  /// The run whose id is or starts with `id`; the latest if `id` is empty. Throws `InputError` if
  /// there is none, or several.
  [[nodiscard]] RunRecord load(const std::string& id) const;

 private:
  [[nodiscard]] int schema_version() const;
  [[nodiscard]] RunHeader read_header(const Statement& row) const;

  Database database_;
};

}  // namespace twinbench::harness
