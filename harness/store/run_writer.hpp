// Where a run's points go as they finish: the store, or a journal.
//
// A lock on the store neither stops a run nor loses any of it. The run then goes to a journal in
// the store's waiting folder, which everything that opens the store takes in.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "store/journal.hpp"
#include "store/store.hpp"

namespace twinbench::harness {

class RunWriter {
 public:
  /// `on_opening` is called unless the store is locked.
  explicit RunWriter(std::filesystem::path store,
                     const std::function<void(const Store&)>& on_opening = {});
  explicit RunWriter(Journal journal) : journal_(std::move(journal)) {}

  void put_header(const RunRecord& run);

  /// Writes `count` of the run's cases from `first` on, which may have been run `again`.
  void put_cases(const RunRecord& run, std::size_t first, std::size_t count, bool again);

  /// Moves a waiting run into the store, or says where it is. Nothing may be written afterwards.
  void close();

  /// Oldest first. A journal knows of none.
  [[nodiscard]] std::vector<RunHeader> earlier_runs();

 private:
  /// Whether the store did it. Once it has been found locked, it is left alone.
  bool try_store(const std::function<void(const Store&)>& action);
  void begin_waiting(const RunRecord& run);

  std::filesystem::path store_path_;
  std::optional<Store> store_;
  std::filesystem::path waiting_path_;
  std::optional<Journal> journal_;
};

}  // namespace twinbench::harness
