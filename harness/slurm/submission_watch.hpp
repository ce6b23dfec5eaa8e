// Follows a submission through Slurm's queue and the shards' journals.
#pragma once

#include <cstdint>
#include <vector>

#include "slurm/submission.hpp"
#include "slurm/submission_state.hpp"

namespace twinbench::harness {

class SubmissionWatch {
 public:
  /// The submission must outlive it.
  explicit SubmissionWatch(const Submission& submission)
      : submission_(submission), seen_(submission.points.size()) {}

  /// Throws if Slurm cannot be asked.
  SubmissionState look();

  /// Shows each change, until no job is left. Throws `Interrupted`.
  SubmissionState wait();

 private:
  /// What a journal held when it had this size.
  struct Seen {
    std::uintmax_t bytes = 0;
    std::size_t points = 0;
    bool complete = false;
    bool killed = false;
  };

  const Seen& read_shard(std::int64_t shard);

  const Submission& submission_;
  std::vector<Seen> seen_;
};

/// The end of the log of each of the first few shards, to say why they stopped.
std::string log_endings(const Submission& submission, const std::vector<std::int64_t>& shards);

}  // namespace twinbench::harness
