// Takes one point from its preparation to the records of its cases.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <span>
#include "measure/bench.hpp"
#include "measure/size_trend.hpp"
#include "plan/plan.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

struct PointOptions {
  std::size_t point_index = 0;
  std::size_t first_case = 0;  ///< the place of the point's first case in the run
  std::size_t machine = 0;     ///< this one's place in the run
  bool check_only = false;
  bool one_visit = false;  ///< a case's pilot and its only round share a process
  bool are_twins = false;  ///< a round's visits start on one core, and make as many calls
  std::filesystem::path save_outputs{};  ///< empty: do not save them
  /// Called before each visit, with the case's name and the share of the point that is done.
  std::function<void(const std::string&, double)> on_visit{};
  /// Asked when the rounds would end, with the records so far and the seconds that the rounds have
  /// taken. It gives the number of rounds to add.
  std::function<std::int64_t(std::span<const CaseRecord>, double)> more_rounds{};
};

/// Gives a record for each case, in the plan's order. What a plugin does wrong goes into the
/// records, and is never thrown.
std::vector<CaseRecord> run_point(const Bench& bench, const PlannedPoint& point,
                                  const PointOptions& options, SizeTrend& trend);

}  // namespace twinbench::harness
