#include "slurm/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <system_error>

#include "base/errors.hpp"
#include "base/pattern.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::string ask_slurm(const std::vector<std::string>& command) {
  Launch launch{command};
  // These would hide our jobs from squeue, or keep sbatch from returning.
  for (const char* filter :
       {"ACCOUNT", "FORMAT2", "LICENSES", "NAMES", "PARTITION", "QOS", "USERS"}) {
    launch.environment[fmt::format("SQUEUE_{}", filter)] = std::nullopt;
  }
  launch.environment["SBATCH_WAIT"] = std::nullopt;
  if (command.front() != "sbatch") {
    launch.environment["SLURM_CLUSTERS"] = std::nullopt;  // a job's name says where it is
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

/// Whether sbatch takes `word` for this option. It accepts the start of a long name, and several
/// letters after one dash.
bool names_option(std::string_view word, std::string_view name, char letter) {
  if (word.starts_with("--")) {
    return word.size() > 2 && name.starts_with(word.substr(0, word.find('=')));
  }
  constexpr std::string_view without_value = "HOQsvW";
  const std::size_t last = word.find_first_not_of(without_value, 1);
  return word.starts_with('-') && word.substr(1, last).find(letter) != std::string_view::npos;
}

/// The ids of the jobs on each cluster. This machine's own has no name.
std::map<std::string, std::vector<std::string>> by_cluster(const std::vector<std::string>& jobs) {
  std::map<std::string, std::vector<std::string>> ids;
  for (const std::string& job : jobs) {
    const std::size_t end = job.find(';');
    ids[end == std::string::npos ? "" : job.substr(end + 1)].push_back(job.substr(0, end));
  }
  return ids;
}

}  // namespace

void check_sbatch_options(const std::vector<std::string>& options) {
  constexpr std::array<std::pair<const char*, char>, 5> reserved{
      {{"--array", 'a'}, {"--wrap", 0}, {"--wait", 'W'}, {"--quiet", 'Q'}, {"--test-only", 0}}};
  for (const std::string& option : options) {
    for (const auto& [name, letter] : reserved) {
      if (names_option(option, name, letter)) {
        throw InputError(fmt::format(
            "sbatch's {} cannot be given, since submit makes and follows the job array itself",
            name));
      }
    }
  }
}

void check_array_size(std::int64_t shards, const std::vector<std::string>& options) {
  const auto names_cluster = [](const std::string& word) {
    return names_option(word, "--clusters", 'M');
  };
  if (std::ranges::any_of(options, names_cluster) || std::getenv("SBATCH_CLUSTERS") != nullptr ||
      std::getenv("SLURM_CLUSTERS") != nullptr) {
    return;  // only sbatch knows which cluster it will choose
  }
  const std::string settings = output_of({"scontrol", "show", "config"}).value_or("");
  static const Pattern setting(R"(MaxArraySize *= *(\d{1,9}))");
  // The tasks count from 1, and Slurm's limit is one more than the largest number.
  if (const auto size = setting.first_in(settings); size && shards >= std::stol(size->at(1))) {
    throw InputError(
        fmt::format("--shards is {}, but this cluster's MaxArraySize of {} allows at most {}",
                    shards, size->at(1), std::max(std::stol(size->at(1)) - 1, 0L)));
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
  std::string line = answer.substr(answer.rfind('\n') + 1);
  const std::string id = line.substr(0, line.find(';'));
  if (id.empty() || id.find_first_not_of("0123456789") != std::string::npos) {
    throw std::runtime_error("sbatch gave no job's id, but " + quote(answer));
  }
  return line;
}

std::string cancelling_command(const std::vector<std::string>& jobs) {
  std::vector<std::string> commands;
  for (const auto& [cluster, ids] : by_cluster(jobs)) {
    commands.push_back(fmt::format("scancel {}{}",
                                   cluster.empty() ? "" : shell_word("--clusters=" + cluster) + ' ',
                                   join(ids, " ")));
  }
  return join(commands, "; ");
}

std::map<std::int64_t, TaskState> live_tasks(const std::vector<std::string>& jobs) {
  std::map<std::int64_t, TaskState> tasks;
  for (const auto& [cluster, ids] : by_cluster(jobs)) {
    // Asking by id is an error once Slurm has forgotten the job.
    std::vector<std::string> command{
        "squeue", "--me", "--all", "--array", "--states=all", "--noheader", "--format=%F %K %T"};
    if (!cluster.empty()) {
      command.push_back("--clusters=" + cluster);
    }
    std::istringstream lines(ask_slurm(command));
    for (std::string line; std::getline(lines, line);) {
      std::string job;
      std::int64_t task = 0;
      std::string state;
      std::istringstream words(line);
      if (words >> job >> task >> state && std::ranges::count(ids, job) > 0 && !has_ended(state)) {
        tasks[task] = state == "PENDING" ? TaskState::pending : TaskState::running;
      }
    }
  }
  return tasks;
}

}  // namespace twinbench::harness
