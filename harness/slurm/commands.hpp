// Slurm's commands. Failures throw, with Slurm's own words.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace twinbench::harness {

struct JobArray {
  std::string name;
  std::filesystem::path script;
  std::filesystem::path folder;  ///< absolute; task N's messages go to shard-N.log in it
  std::vector<std::int64_t> tasks;
  std::vector<std::string> options;  ///< the user's, for sbatch
};

/// Throws `InputError` for those of sbatch's options that would change what a job array is.
void check_sbatch_options(const std::vector<std::string>& options);

/// Throws `InputError` if the cluster's job arrays cannot hold so many shards. `options` are
/// sbatch's.
void check_array_size(std::int64_t shards, const std::vector<std::string>& options);

/// Gives the job as sbatch names it: "ID", or "ID;CLUSTER" if a cluster was chosen.
std::string submit_array(const JobArray& array);

/// What a user would type to end these jobs.
std::string cancelling_command(const std::vector<std::string>& jobs);

enum class TaskState : std::uint8_t { pending, running };

/// The tasks of these job arrays that have not ended.
std::map<std::int64_t, TaskState> live_tasks(const std::vector<std::string>& jobs);

}  // namespace twinbench::harness
