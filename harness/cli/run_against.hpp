// `run SPEC --against DIR`.
#pragma once

#include "cli/command_line.hpp"
#include "tracking/comparison.hpp"

namespace twinbench::harness {

struct PairedRuns {
  RunRecord ours;
  Comparison comparison;
};

/// Nothing is stored: the rounds are taken another way than a history's.
PairedRuns run_against(const CommandLine& line, const Bench& bench, const Spec& spec, Plan plan);

}  // namespace twinbench::harness
