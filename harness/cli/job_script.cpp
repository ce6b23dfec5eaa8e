#include "cli/job_script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace twinbench::harness {

std::string job_script(const Submission& submission, const CommandLine& line) {
  namespace fs = std::filesystem;
  std::vector<std::string> words{fs::read_symlink("/proc/self/exe"), "run",
                                 fs::absolute(line.operand())};
  for (const char* option : {"plugin-path", "require", "set"}) {
    for (const std::string& value : line.values(option)) {
      words.insert(words.end(), {fmt::format("--{}", option), value});
    }
  }
  std::ranges::transform(words, words.begin(), shell_word);
  const char* plugins = std::getenv("TWINBENCH_PLUGIN_PATH");
  // sbatch reads no directive after the first command, so no name can pass for one.
  return fmt::format(R"(#!/bin/sh
# Runs one shard. Its journal says which, and keeps the points that finish.
set -eu
shard={}/shard-$SLURM_ARRAY_TASK_ID
exec >>"$shard.log" 2>&1
cd {}
export TWINBENCH_PLUGIN_PATH={}
exec {} --journal "$shard.jsonl"
)",
                     shell_word(submission.folder.string()),
                     shell_word(fs::current_path().string()),
                     shell_word(plugins != nullptr ? plugins : ""), join(words, " "));
}

}  // namespace twinbench::harness
