// The guards that judge a case by its times.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "measure/guards/trials.hpp"

namespace twinbench::harness {

/// Whether a call with an unseen seed or inputs took enough longer than a repeated one to look
/// into.
bool is_suspiciously_slower(double unseen_seconds, double repeated_seconds,
                            const Implementation& implementation);

/// A fault if calls on new challenges are slower than their repetitions, every time that it is
/// tried. Such an implementation keeps its results.
std::optional<Check> find_kept_results(const PreparedPoint& own, const PlannedCase& planned,
                                       const std::function<Challenge()>& new_challenge,
                                       double timeout);

/// A fault if no hardware of this machine's kind could do the case's work in its time. That work
/// is the problem's declared cost, and at least the writing of `output_bytes`.
std::optional<Check> find_unreachable_time(const CaseRecord& record, std::size_t output_bytes,
                                           const Machine& machine);

}  // namespace twinbench::harness
