// Hands a study to Slurm as a job array, and collects its shards.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "slurm/submission.hpp"
#include "slurm/submission_state.hpp"
#include "study/planned_spec.hpp"

namespace twinbench::harness {

/// The submission with this id in `folder`; for `latest`, the latest one of the spec. Throws
/// `InputError` if there is none.
Submission find_submission(const std::filesystem::path& folder, const std::string& id,
                           const std::string& spec_path);

/// Throws `InputError` unless `submission` is this study in so many shards.
void require_same_submission(const Submission& submission, const PlannedSpec& study,
                             std::int64_t shards);

/// The same study's submission, if that has yet to be collected and a `fresh` one is not wanted.
/// Otherwise a new one, which is not saved yet.
Submission open_submission(const std::filesystem::path& folder, const PlannedSpec& study,
                           std::int64_t shards, bool fresh);

struct JobOptions {
  std::vector<std::string> run_words;       ///< what follows `twinbench run` in each job
  std::vector<std::string> sbatch_options;  ///< if there are none, the submission's last ones
  bool retry_killed = false;  ///< only on request, since the same thing may kill them each time
};

/// Submits the shards that are missing, and gives the state after that.
SubmissionState fill_queue(Submission& submission, SubmissionState state, const JobOptions& job);

/// Joins the points that have finished into one run, and stores that unless it is empty.
RunRecord collect_shards(Submission& submission, const std::filesystem::path& store);

}  // namespace twinbench::harness
