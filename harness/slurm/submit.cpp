#include "slurm/submit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "record/shard_join.hpp"
#include "slurm/commands.hpp"
#include "store/journal.hpp"
#include "store/store.hpp"
#include "study/resumption.hpp"
#include "study/shards.hpp"

namespace twinbench::harness {
namespace {

/// The script that each task of the job array runs. Every name in it is quoted for the shell.
std::string job_script(const Submission& submission, std::vector<std::string> words) {
  namespace fs = std::filesystem;
  words.insert(words.begin(), {fs::read_symlink("/proc/self/exe"), "run"});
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

void submit_shards(Submission& submission, const std::vector<std::int64_t>& shards,
                   const JobOptions& job) {
  submission.save();
  for (const std::int64_t shard : shards) {
    if (!read_journal(submission.journal(shard))) {
      Journal(submission.journal(shard)).put_header(submission.shard_header(shard));
    }
  }
  const std::filesystem::path script = submission.folder / "job.sh";
  write_file(script, job_script(submission, job.run_words));
  const std::vector<std::string> options =
      job.sbatch_options.empty() ? submission.sbatch_options : job.sbatch_options;
  submission.jobs.push_back(submit_array(
      {"twinbench-" + submission.study.id, script, submission.folder, shards, options}));
  submission.sbatch_options = options;
  submission.collected = false;
  submission.save();
  print_message(fmt::format("Submitted {} as job {}. The files are in {}\n",
                            shards_label(shards, submission.shards()), submission.jobs.back(),
                            submission.folder.string()));
}

}  // namespace

Submission find_submission(const std::filesystem::path& folder, const std::string& id,
                           const std::string& spec_path) {
  const Spec spec = read_spec(spec_path);
  std::vector<Submission> found = read_submissions(folder);
  std::erase_if(found, [&](const Submission& one) {
    return id == "latest" ? !is_run_of(one.study, spec) : one.study.id != id;
  });
  if (found.empty()) {
    throw InputError(fmt::format("{} has no submission {}", folder.string(),
                                 id == "latest" ? "of " + quote(spec_path) : quote(id)));
  }
  return found.back();
}

void require_same_submission(const Submission& submission, const PlannedSpec& study,
                             std::int64_t shards) {
  require_same_study(submission.study, study.new_header(), study.plan);
  if (shards != submission.shards()) {
    throw InputError(fmt::format("submission {} has {}, not {}", submission.study.id,
                                 count_of(submission.points.size(), "shard"), shards));
  }
}

Submission open_submission(const std::filesystem::path& folder, const PlannedSpec& study,
                           std::int64_t shards, bool fresh) {
  RunHeader header = study.new_header();
  header.machines.clear();  // each shard adds its own
  std::vector<Submission> open = fresh ? std::vector<Submission>{} : read_submissions(folder);
  std::erase_if(open, [&](const Submission& one) {
    return one.collected || one.shards() != shards || one.study.commit != header.commit ||
           !study_changes(one.study, header, study.plan).empty();
  });
  if (!open.empty()) {
    print_message(fmt::format("Going on with submission {}; --fresh would start another.\n",
                              open.back().study.id));
    return open.back();
  }
  Submission submission{folder / header.id, header, {}};
  for (const std::vector<std::size_t>& points : divide_points(study.plan, shards)) {
    submission.points.push_back(points.size());
  }
  return submission;
}

SubmissionState fill_queue(Submission& submission, SubmissionState state, const JobOptions& job) {
  std::vector<std::int64_t> wanted = std::exchange(state.missing, {});
  if (job.retry_killed) {
    std::ranges::copy(state.killed, std::back_inserter(wanted));
    std::erase_if(state.finished, [&](std::int64_t shard) {
      return std::ranges::binary_search(state.killed, shard);
    });
  }
  if (!wanted.empty()) {
    std::ranges::sort(wanted);
    submit_shards(submission, wanted, job);
    std::ranges::copy(wanted, std::back_inserter(state.pending));
    std::ranges::sort(state.pending);
  }
  return state;
}

RunRecord collect_shards(Submission& submission, const std::filesystem::path& store) {
  const std::vector<ImportedFile> files{{submission.folder, submission.join()}};
  const RunRecord& run = *files.front().run;
  if (!run.cases.empty()) {
    static_cast<void>(Store(store, true).import(files, true));
    submission.collected = run.header.complete;
    submission.save();
  }
  return run;
}

}  // namespace twinbench::harness
