// The folder of a study that was handed to Slurm. Each shard writes only its own journal and log.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

struct Submission {
  std::filesystem::path folder;
  RunHeader study;                  ///< its id is the submission's, and the joined run's
  std::vector<std::size_t> points;  ///< how many each shard has
  std::vector<std::string> jobs{};  ///< the ids of Slurm's job arrays
  std::vector<std::string> sbatch_options{};
  bool collected = false;  ///< the whole run is in the store

  [[nodiscard]] std::int64_t shards() const { return std::ssize(points); }

  // Shards count from 1.
  [[nodiscard]] std::filesystem::path journal(std::int64_t shard) const;
  [[nodiscard]] std::filesystem::path log(std::int64_t shard) const;

  /// The header that a shard's journal starts with, which tells its job what to run.
  [[nodiscard]] RunHeader shard_header(std::int64_t shard) const;

  void save() const;

  /// The points that the shards have finished, as one run.
  [[nodiscard]] RunRecord join() const;
};

/// Those in the folders under `parent`, oldest first. Throws `InputError` if one is damaged.
std::vector<Submission> read_submissions(const std::filesystem::path& parent);

}  // namespace twinbench::harness
