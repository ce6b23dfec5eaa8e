// Verdicts that compare cases with each other.
#pragma once

#include <map>
#include <span>
#include <string>

#include "plan/plan.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// The end of the chain of claims that starts at an implementation; empty if it makes none.
/// `claims` has the `same_bits_as` of each implementation.
std::string claimed_standard(const Implementation& start,
                             const std::map<std::string, std::string>& claims);

/// Adds a failed check to a case, and makes the case `wrong` unless it has failed outright.
void convict(CaseRecord& record, const Check& fault);

/// Why a failed check failed, for a case's reason.
std::string explain(const Check& check);

/// Convicts the cases whose bits differ from those that their implementation claims. The standard
/// is the digest of the implementation named, or without it the commonest; if two are as common,
/// nothing says which is right and both are wrong. `records` follow `planned`.
void require_same_bits(std::span<const PlannedCase> planned, std::span<CaseRecord> records);

}  // namespace twinbench::harness
