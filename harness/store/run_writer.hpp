// Where a run's points go as they finish: the store, or a journal.
#pragma once

#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "store/journal.hpp"
#include "store/store.hpp"

namespace twinbench::harness {

class RunWriter {
 public:
  explicit RunWriter(Store store) : keeper_(std::move(store)) {}
  explicit RunWriter(Journal journal) : keeper_(std::move(journal)) {}

  void put_header(const RunHeader& header) const {
    std::visit([&](const auto& keeper) { keeper.put_header(header); }, keeper_);
  }

  void put_cases(const std::string& run, std::size_t first, std::span<const CaseRecord> cases,
                 bool again) const {
    if (const auto* store = std::get_if<Store>(&keeper_)) {
      store->add_cases(run, first, cases, again);
    } else {
      std::get<Journal>(keeper_).put_cases(first, cases);
    }
  }

  /// Oldest first. A journal knows of none.
  [[nodiscard]] std::vector<RunHeader> earlier_runs() const {
    const auto* store = std::get_if<Store>(&keeper_);
    return store != nullptr ? store->headers() : std::vector<RunHeader>{};
  }

 private:
  std::variant<Store, Journal> keeper_;
};

}  // namespace twinbench::harness
