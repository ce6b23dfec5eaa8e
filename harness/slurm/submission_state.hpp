// How far a submission has got, in words and as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace twinbench::harness {

/// Each shard is in one of the four lists.
struct SubmissionState {
  std::string id;
  std::size_t points = 0;
  std::size_t points_done = 0;
  std::vector<std::int64_t> finished{};
  std::vector<std::int64_t> running{};
  std::vector<std::int64_t> pending{};
  std::vector<std::int64_t> missing{};  ///< not finished, and with no job

  /// Those of the finished that have a point whose worker was killed from outside.
  std::vector<std::int64_t> killed{};

  [[nodiscard]] bool has_jobs() const { return !running.empty() || !pending.empty(); }
};

/// "[10/16 points] shards: 3-4 finished; 1-2 running"
std::string format_submission(const SubmissionState& state);

std::string submission_to_json(const SubmissionState& state);

}  // namespace twinbench::harness
