// Which of a case's rounds something else disturbed.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

/// The kinds of the flags on one round, with those that are about all the rounds together.
std::vector<std::string> flags_of_round(const CaseRecord& record, std::size_t round);

/// Whether a flag names that round.
bool is_disturbed(const CaseRecord& record, std::size_t round);

/// The flags that spoil a case's median, since at least half of its rounds are disturbed: those
/// that do so alone, or else all. It is empty for any other case, and in the order of their kinds.
std::vector<Flag> spoiling_flags(const CaseRecord& record);

}  // namespace twinbench::harness
