// The loop that runs a plan's points, and keeps each as it finishes.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "measure/point_run.hpp"
#include "store/run_writer.hpp"
#include "study/progress.hpp"

namespace twinbench::harness {

/// Where a run is kept: in the journal if there is one, and otherwise in the store.
struct Destination {
  std::filesystem::path store;
  std::optional<std::string> journal{};
  std::string resumed_from{};          ///< the id or file that the user gave, for messages
  std::filesystem::path repository{};  ///< a folder of the one that has its commit
};

/// A run that has been entered at its destination. From then on, Ctrl-C throws `Interrupted`.
class OpenRun {
 public:
  /// Begins a run with the header `now`, or goes on with `earlier`. Throws `InputError` if that was
  /// another study. `bench` and `plan` must outlive this object.
  OpenRun(const Bench& bench, const Plan& plan, const RunHeader& now,
          const std::optional<RunRecord>& earlier, const Destination& destination);

  /// Runs the points that the record lacks. If it throws, the record has those that finished.
  void complete(const StartProgress& start_progress,
                const std::filesystem::path& save_outputs = {});

  [[nodiscard]] const RunRecord& record() const { return run_; }
  [[nodiscard]] std::size_t points() const { return places_.size(); }
  [[nodiscard]] std::size_t finished_points() const;

 private:
  const Bench& bench_;
  const Plan& plan_;
  std::vector<PluginRecord> plugins_;  // those of the catalog, in its order
  std::vector<std::size_t> places_;    // of this shard's points in the plan
  RunRecord run_;
  std::optional<RunWriter> writer_;
};

/// The files that `complete` would write under `folder` and that exist already.
std::vector<std::filesystem::path> outputs_in_the_way(const Plan& plan,
                                                      const std::optional<Shard>& shard,
                                                      const std::filesystem::path& folder);

}  // namespace twinbench::harness
