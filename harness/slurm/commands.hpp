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

/// Gives the job's id.
std::string submit_array(const JobArray& array);

enum class TaskState : std::uint8_t { pending, running };

/// The tasks of these job arrays that have not ended.
std::map<std::int64_t, TaskState> live_tasks(const std::vector<std::string>& jobs);

}  // namespace twinbench::harness
