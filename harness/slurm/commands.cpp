#include "slurm/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <system_error>

#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::string ask_slurm(const std::vector<std::string>& command) {
  Launch launch{command};
  // These would hide our jobs from squeue.
  for (const char* filter : {"ACCOUNT", "LICENSES", "NAMES", "PARTITION", "QOS", "USERS"}) {
    launch.environment[fmt::format("SQUEUE_{}", filter)] = std::nullopt;
  }
  Captured answer;
  try {
    constexpr double patience = 300;
    answer = capture(launch, patience);
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        fmt::format("submit needs Slurm's commands, and cannot start {}: {}. Elsewhere, use `run "
                    "--shard I/N` and `import`",
                    command.front(), error.code().message()));
  }
  if (answer.status != 0) {
    throw std::runtime_error(
        fmt::format("{} {}: {}", command.front(), describe_end(answer.status), trim(answer.err)));
  }
  return answer.out;
}

/// Slurm expands % in the name of a log, and has no way to write a backslash.
std::string log_pattern(const std::string& folder) {
  std::string pattern;
  for (const char letter : folder) {
    pattern.append(letter == '%' ? 2 : 1, letter);
  }
  return folder.find('\\') == std::string::npos ? pattern + "/shard-%a.log" : "/dev/null";
}

bool has_ended(std::string_view state) {
  constexpr std::array endings{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                               "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
  return std::ranges::count(endings, state) > 0;
}

}  // namespace

void check_sbatch_options(const std::vector<std::string>& options) {
  constexpr std::array reserved{"--array", "-a",         "--wrap", "--wait",
                                "-W",      "--clusters", "-M",     "--test-only"};
  for (const std::string& option : options) {
    const std::string name = option.substr(0, option.starts_with("--") ? option.find('=') : 2);
    if (std::ranges::count(reserved, name) > 0) {
      throw InputError(fmt::format(
          "sbatch's {} cannot be given, since submit makes and follows the job array itself",
          name));
    }
  }
}

std::string submit_array(const JobArray& array) {
  std::vector<std::string> command{"sbatch", "--job-name=" + array.name,
                                   "--output=" + log_pattern(array.folder), "--open-mode=append"};
  command.insert(command.end(), array.options.begin(), array.options.end());
  command.insert(command.end(),
                 {"--parsable", "--array=" + format_ranges(array.tasks), array.script});
  // The last line is "ID" or "ID;CLUSTER". A site's own lines may come before it.
  const std::string answer(trim(ask_slurm(command)));
  const std::string line = answer.substr(answer.rfind('\n') + 1);
  std::string id = line.substr(0, line.find(';'));
  if (id.empty() || id.find_first_not_of("0123456789") != std::string::npos) {
    throw std::runtime_error("sbatch gave no job's id, but " + quote(answer));
  }
  return id;
}

std::map<std::int64_t, TaskState> live_tasks(const std::vector<std::string>& jobs) {
  std::map<std::int64_t, TaskState> tasks;
  if (jobs.empty()) {
    return tasks;
  }
  // Asking by id is an error once Slurm has forgotten the job.
  std::istringstream lines(ask_slurm(
      {"squeue", "--me", "--all", "--array", "--states=all", "--noheader", "--format=%F %K %T"}));
  for (std::string line; std::getline(lines, line);) {
    std::string job;
    std::int64_t task = 0;
    std::string state;
    std::istringstream words(line);
    if (words >> job >> task >> state && std::ranges::count(jobs, job) > 0 && !has_ended(state)) {
      tasks[task] = state == "PENDING" ? TaskState::pending : TaskState::running;
    }
  }
  return tasks;
}

}  // namespace twinbench::harness
