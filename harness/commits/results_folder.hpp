// The folder in which nights keep their files. Its runs/ alone is enough to make the store again.
#pragma once

#include <filesystem>
#include <optional>

#include "base/files.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

class ResultsFolder {
 public:
  /// Throws if another process is using it.
  explicit ResultsFolder(std::filesystem::path folder);

  [[nodiscard]] std::filesystem::path markdown() const { return folder_ / "check.md"; }
  [[nodiscard]] std::filesystem::path verdict() const { return folder_ / "check.json"; }
  [[nodiscard]] std::filesystem::path report() const { return folder_ / "nightly.html"; }

  /// Imports the runs that the store lacks, however that came about. A file that is no run is named
  /// and left alone.
  void complete_store(const std::filesystem::path& store) const;

  void keep(const RunRecord& run) const;

 private:
  std::filesystem::path folder_;
  std::optional<Descriptor> lock_;
};

}  // namespace twinbench::harness
