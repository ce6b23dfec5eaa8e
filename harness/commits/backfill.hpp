// Measures past commits into a history.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commits/project.hpp"

namespace twinbench::harness {

struct BackfilledCommit {
  std::string commit;
  std::string subject;
  std::string outcome;  ///< measured, known or skipped
  std::string run{};    ///< its id
  std::string reason{};
};

/// `range` is OLD..NEW, whose first parents are taken from the oldest, and of those every
/// `every`-th counting back from NEW. Those that the store has for this spec and machine are not
/// built again.
std::vector<BackfilledCommit> backfill(Project& project, const std::string& range,
                                       std::size_t every, const std::filesystem::path& store,
                                       const std::function<void(const RunRecord&)>& on_run);

}  // namespace twinbench::harness
