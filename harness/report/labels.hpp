// Short names for a run, a case and its point.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

/// The implementation, with the settings that the case's name shows.
std::string case_label(const CaseRecord& record);
std::string case_label(const CaseRecord& record, const Values& settings);

/// The implementation with all its settings, as they were resolved.
std::string full_case_label(const CaseRecord& record);

/// The problem, `parameters`, and the conditions under which the case was timed.
std::string subject_label(const CaseRecord& record, const Values& parameters);

std::vector<std::string> flag_kinds(const CaseRecord& record);

/// "3 of 10 rounds were taken while ..."
std::string describe_flag(const Flag& flag, const CaseRecord& record);

/// A hash is cut to 12 digits.
std::string short_commit(const RunHeader& header);

/// Why a run is not a whole study, such as "did not finish"; empty if it is one.
std::string state_label(const RunHeader& header);

/// The same in brackets after a space, or empty.
std::string state_note(const RunHeader& header);

/// "7 passed, 1 wrong"
std::string format_statuses(const std::map<std::string, std::size_t>& statuses);
std::string format_statuses(const RunRecord& run);

/// The status, and whether it is tolerated.
std::string verdict_label(const CaseRecord& record);

/// All the parameters if they are few, and otherwise those that are not at their defaults.
std::string point_label(const CaseRecord& record);

/// Whether its speed-up with transfers says more than the one without.
bool has_total_ratio(const CaseRecord& record);

/// A kernel's name without its namespaces, template arguments and parameters.
std::string short_kernel_name(const std::string& name);

/// "128", "16x16": a grid or a block, without its last extents of 1.
std::string format_extents(std::vector<std::int64_t> extents);

}  // namespace twinbench::harness
