// The SQLite file that keeps every run.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "record/record.hpp"
#include "store/database.hpp"
#include "store/history_tables.hpp"
#include "store/import/file.hpp"

namespace twinbench::harness {

struct ImportCount {
  std::string path{};
  bool has_cases = false;             ///< and not other tools' values
  std::size_t missing = 0;            ///< rows without a value, which were passed over
  std::size_t added = 0;              ///< cases of a run, or values
  std::size_t known = 0;              ///< those that the store had already
  std::optional<RunHeader> joined{};  ///< for a shard, the run that it is now part of
};

/// Takes a file's place among those that are imported, and all or a part of what it holds.
using ImportSink = std::function<void(std::size_t place, const ImportedFile&)>;

/// The runs that shards were joined into, each once.
std::vector<const RunHeader*> joined_runs(std::span<const ImportCount> counts);

/// Two processes went on with one run, and the other got there first.
class RunConflict : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Each function that writes is one transaction, durable when it returns.
class Store {
 public:
  /// With `create`, a missing file and its folder are made. A file that is no store, is damaged, or
  /// is from a later release, is refused untouched. A store of an earlier release is migrated;
  /// without `create` that is done to a private copy, which can only be read.
  /// Runs that wait in `waiting_folder` are taken in likewise.
  Store(const std::filesystem::path& path, bool create, Patience patience = usual_patience);

  /// Where a run keeps its journal while it cannot lock the store at `path`.
  static std::filesystem::path waiting_folder(const std::filesystem::path& path);

  /// Begins a run, or replaces its header. A run that is complete stays so.
  void put_header(const RunHeader& header) const;

  /// `first` is the place in the run of the first of `cases`. Throws if a place is taken, unless
  /// the cases were run `again`.
  void add_cases(const std::string& run, std::size_t first, std::span<const CaseRecord> cases,
                 bool again = false) const;

  /// Takes in a run that is to go on here, and gives all that is known of it. A shard stays one.
  [[nodiscard]] RunRecord adopt(const RunRecord& run, const std::string& source) const;

  /// Adds all that is new in the files, or throws and adds nothing. Throws `InputError` if a value
  /// or a run differs from the one stored in its place, unless that is to be replaced. Shards are
  /// joined into one run.
  [[nodiscard]] std::vector<ImportCount> import(std::span<const ImportedFile> files,
                                                bool replace) const;

  /// The same for files that `read` hands over one by one, so that few are in memory at once.
  [[nodiscard]] std::vector<ImportCount> import(const std::function<void(const ImportSink&)>& read,
                                                bool replace) const;

  /// Gives all that this store holds, as parts of a file to import.
  void hand_over(const std::function<void(const ImportedFile&)>& take) const;

  /// Remembers the way to a repository whose commits it holds, unless that would spell out an
  /// absolute path.
  void note_repository(const std::filesystem::path& root) const;

  /// Calls `reader` while the store stays as it is.
  void read_history(const std::function<void(const HistoryTables&)>& reader) const;

  // Both give the oldest first.
  [[nodiscard]] std::vector<RunHeader> headers() const;
  [[nodiscard]] std::vector<RunSummary> runs() const;

  /// The run whose id is or starts with `id`; the latest if `id` is empty. Throws `InputError` if
  /// there is none, or several.
  [[nodiscard]] RunRecord load(const std::string& id) const;

 private:
  [[nodiscard]] int schema_version() const;
  void require_sound() const;
  void migrate() const;
  void take_in(const std::filesystem::path& journal) const;
  void describe_occasions_again() const;
  void observe_flagged_cases() const;
  [[nodiscard]] RunHeader read_header(const Statement& row) const;
  [[nodiscard]] std::optional<RunHeader> find_header(const std::string& id) const;
  [[nodiscard]] std::vector<CaseRecord> read_cases(const std::string& run) const;

  // These are parts of a transaction.
  void insert_header(const RunHeader& header) const;
  void insert_cases(const RunHeader& header, std::size_t first, std::span<const CaseRecord> cases,
                    HistoryTables& history, std::span<const std::string> texts = {}) const;
  void remove_run(const RunHeader& header, HistoryTables& history) const;
  ImportCount import_run(const ImportedFile& file, bool replace, HistoryTables& history) const;
  [[nodiscard]] RunRecord run_to_join(std::span<const ImportedFile* const> shards) const;
  std::vector<ImportCount> import_shards(std::span<const ImportedFile* const> shards, bool replace,
                                         HistoryTables& history) const;

  Database database_;
};

/// The run in the JSON file `name`, or else the stored run with that id. An empty name, or
/// `latest`, means the latest one. Throws `InputError` if there is none.
RunRecord find_run(const std::string& name, const std::filesystem::path& store);

}  // namespace twinbench::harness
