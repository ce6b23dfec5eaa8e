// From a run's record to a plan that repeats it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/differences.hpp"
#include "base/files.hpp"
#include "measure/bench.hpp"

namespace twinbench::harness {

/// It holds the input files that it took out of the record, so it must outlive the run.
class Replay {
 public:
  /// Input files are looked for where they were, and in `folders`. A file that is as it was comes
  /// first, then the record's own copy, then a file that has changed. Throws `InputError` if there
  /// is none, or if the spec cannot be planned here.
  Replay(const RunRecord& recorded, const Bench& bench,
         const std::vector<std::filesystem::path>& folders, const std::vector<std::string>& only);

  /// The cases that the record has. One that cannot run here is joined by an implementation that
  /// claims the same bits, if there is one.
  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// The files for which the record's copy stands in.
  [[nodiscard]] const std::vector<Difference>& restored() const { return restored_; }

  [[nodiscard]] RunHeader new_header(const Bench& bench, bool check_only, bool embed_files) const;

 private:
  std::filesystem::path find_file(const FileRecord& file,
                                  const std::vector<std::filesystem::path>& folders);

  TemporaryFolder copies_;
  RunHeader recorded_;  // with the globs that are in force
  Spec spec_;
  Plan plan_;
  std::vector<Difference> restored_;
};

/// The name that all implementations with the same bits as this one share.
std::string bit_family(const Implementation& implementation, const Catalog& catalog);

/// The GPU that the run's spec chose, if this is the machine that it ran on. Elsewhere the number
/// would mean another GPU, or none.
std::optional<std::int64_t> gpu_to_repeat_on(const RunHeader& recorded);

}  // namespace twinbench::harness
