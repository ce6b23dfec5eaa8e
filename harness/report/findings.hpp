// Whether the GPU is worth it, in words.
#pragma once

#include <string>
#include <vector>

#include "analysis/run_analysis.hpp"

namespace twinbench::harness {

struct Answer {
  std::string verdict;                ///< one sentence
  std::vector<std::string> evidence;  ///< sentences with the cases and figures behind it
};

struct Finding {
  std::size_t sweep = 0;  ///< its place in the analysis
  std::string subject;
  std::vector<Answer> answers;  ///< without transfers, and with
};

/// One for each sweep or lone point at which both devices passed.
std::vector<Finding> make_findings(const RunAnalysis& analysis);

/// "poisson rate=30, against samples", with the hardware if the run has several kinds.
std::string sweep_title(const Sweep& sweep, const RunHeader& header);

/// A sentence for each kind of flag, with the number of cases that have it.
std::vector<std::string> summarise_flags(const RunRecord& run);

/// Sentences that say what the baselines are, and why any GPU case lacks its device time.
std::vector<std::string> notes_on_times(const RunRecord& run);

}  // namespace twinbench::harness
