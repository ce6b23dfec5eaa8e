// Going on with a run that was cut short.
#pragma once

#include <span>

#include "base/record.hpp"
#include "plan/plan.hpp"
#include "run/size_trend.hpp"

namespace twinbench::harness {

/// Throws `InputError`, naming what changed, unless what `now` would run is what `earlier` began:
/// the same spec, options, input files, method, and the plugins that the plan uses.
void require_same_study(const RunHeader& earlier, const RunHeader& now, const Plan& plan);

/// Whether `cases` are a whole result of the point. They are not if one of them was killed from
/// outside, which says nothing about the implementation. Throws `InputError` if they are another
/// point's.
bool is_finished(const PlannedPoint& point, std::span<const CaseRecord> cases);

/// Tells the trend what a finished point showed.
void recall_trend(const PlannedPoint& point, std::span<const CaseRecord> cases, SizeTrend& trend);

}  // namespace twinbench::harness
