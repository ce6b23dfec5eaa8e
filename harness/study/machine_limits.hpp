// Measures what this machine can do at best.
#pragma once

#include <string>
#include <vector>

#include "measure/bench.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// Takes one round of the installed experiments/limits.yaml. Points that differ only in numbers
/// give one limit on each device: their fastest case that passed. `now` is the time to record.
std::vector<Limit> measure_limits(const Bench& any_bench, const std::string& now);

/// Whether limits that were measured on one hold for the other.
bool has_same_limits(const Machine& left, const Machine& right);

}  // namespace twinbench::harness
