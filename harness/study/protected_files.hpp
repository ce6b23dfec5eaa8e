// The files that a command's outputs must not replace.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "plan/catalog.hpp"
#include "record/record.hpp"
#include "store/import/file.hpp"

namespace twinbench::harness {

class ProtectedFiles {
 public:
  ProtectedFiles() = default;
  explicit ProtectedFiles(const std::filesystem::path& store);

  /// `what` reads well after "would overwrite". The file need not exist yet.
  void add(const std::filesystem::path& path, const std::string& what);

  void add_plugins(const Catalog& catalog);
  void add_inputs_of(const RunHeader& run);

  /// Throws `InputError` if `output` is, or leads to, a file that was added, an input file of a
  /// stored run, a store, a spec, a program, a journal, or unless `may_be_record`, a run's record.
  void require_replaceable(const std::filesystem::path& output, bool may_be_record) const;

 private:
  [[nodiscard]] std::string what_is_at(const std::filesystem::path& output,
                                       bool may_be_record) const;

  std::filesystem::path store_;
  std::vector<std::pair<std::filesystem::path, std::string>> files_;
  std::vector<RunHeader> runs_;
};

/// Whether both name one regular file, through links or otherwise, or would if it were made.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

/// Throws `InputError` if `output` looks like one more file to import. In `import --json *.csv`,
/// the shell makes the first of the user's files the output.
void refuse_importable_output(const std::string& output, const std::vector<std::string>& inputs,
                              const ImportOptions& options);

}  // namespace twinbench::harness
