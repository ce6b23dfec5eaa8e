// Going on with a run that was cut short.
#pragma once

#include <span>

#include <string>
#include <vector>
#include "base/record.hpp"
#include "plan/plan.hpp"
#include "run/size_trend.hpp"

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

}  // namespace twinbench::harness
