// Going on with a run that was cut short.
#pragma once

#include <span>

#include <string>
#include <vector>
#include "measure/size_trend.hpp"
#include "plan/plan.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// What differs between what `now` would run and what `earlier` began: the spec, options, input
/// files, method, or the plugins that the plan uses.
std::vector<std::string> study_changes(const RunHeader& earlier, const RunHeader& now,
                                       const Plan& plan);

/// Throws `InputError`, naming the changes, if there are any.
void require_same_study(const RunHeader& earlier, const RunHeader& now, const Plan& plan);

/// Whether `cases` are a whole result of the point. They are not if one of them was killed from
/// outside, which says nothing about the implementation. Throws `InputError` if they are another
/// point's.
bool is_finished(const PlannedPoint& point, std::span<const CaseRecord> cases);

/// Tells the trend what a finished point showed.
void recall_trend(const PlannedPoint& point, std::span<const CaseRecord> cases, SizeTrend& trend);

/// `name` is an id, a JSON file, or `latest` for the spec's latest run. Throws `InputError` if
/// there is no such run, or it cannot be resumed.
RunRecord find_run_to_resume(const std::string& name, const std::string& spec_path,
                             const std::optional<Shard>& shard, const std::filesystem::path& store);

}  // namespace twinbench::harness
