#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/study_options.hpp"
#include "record/shard_join.hpp"
#include "slurm/commands.hpp"
#include "slurm/submission_watch.hpp"
#include "slurm/submit.hpp"
#include "study/shards.hpp"

namespace twinbench::harness {
namespace {

std::filesystem::path submissions_folder(const CommandLine& line) {
  const std::string beside_store =
      std::filesystem::path(line.store_path()).replace_filename("submissions");
  return std::filesystem::absolute(line.value("dir").value_or(beside_store));
}

Submission named_submission(const CommandLine& line) {
  return find_submission(submissions_folder(line), line.value("resume").value_or("latest"),
                         line.operand());
}

Submission choose_submission(const CommandLine& line) {
  const std::optional<Submission> named =
      line.flag("resume") ? std::optional(named_submission(line)) : std::nullopt;
  if (!named && !line.flag("shards")) {
    throw InputError("--shards is missing; say into how many jobs to divide the study");
  }
  const std::int64_t shards =
      line.flag("shards") ? parse_shard_count(*line.value("shards")) : named->shards();
  if (!named) {
    check_array_size(shards, line.rest());
  }
  const PlannedSpec study = open_study(line, named ? &named->study : nullptr);
  line.require_outputs();
  if (!named) {
    return open_submission(submissions_folder(line), study, shards, line.flag("fresh"));
  }
  require_same_submission(*named, study, shards);
  return *named;
}

JobOptions job_options(const CommandLine& line) {
  JobOptions job{{std::filesystem::absolute(line.operand())}, line.rest(), line.flag("resume")};
  for (const char* option : {"plugin-path", "require", "set"}) {
    for (const std::string& value : line.values(option)) {
      job.run_words.insert(job.run_words.end(), {fmt::format("--{}", option), value});
    }
  }
  return job;
}

void show_state(const SubmissionState& state, const CommandLine& line) {
  line.answer(
      [&](const Painter& paint) {
        return paint(fmt::format("Submission {}: {}", state.id, format_submission(state))) + '\n';
      },
      [&] { return submission_to_json(state); });
}

int collect(Submission& submission, const SubmissionState& state, const CommandLine& line) {
  const RunRecord run = collect_shards(submission, line.store_path());
  if (!run.cases.empty()) {
    present_run(run, line);
  }
  const std::string again = line.command_to_resume(submission.study.id);
  if (!run.header.complete) {
    const std::vector<std::int64_t> missing = run.header.join->missing();
    throw std::runtime_error(fmt::format(
        "{} did not finish.\n{}To submit only what is missing:\n  {}",
        shards_label(missing, submission.shards()), log_endings(submission, missing), again));
  }
  if (!state.killed.empty()) {
    print_message(fmt::format("Something killed a worker in {}. To try those points again:\n  {}\n",
                              shards_label(state.killed, submission.shards()), again));
  }
  return exit_code_of(run, line.values("require"));
}

}  // namespace

int submit_command(CommandLine& line) {
  line.add_option("shards", "N", "divide the study into this many jobs");
  line.add_flag("no-wait", "return at once; the same command collects the shards later");
  line.add_flag("status", "only say how far the spec's latest submission has got");
  line.add_option("resume", "ID", "go on with this submission, or the latest");
  line.add_flag("fresh", "start anew, even if this study has an unfinished submission");
  line.add_option("dir", "DIR",
                  "a folder that all nodes share (default: submissions, beside the store)");
  add_study_options(line);
  line.pass_on_the_rest("SBATCH-OPTIONS");
  line.parse();
  check_sbatch_options(line.rest());
  if (line.flag("fresh") && line.flag("resume")) {
    throw InputError("--fresh does not go with --resume");
  }
  line.require_outputs();
  if (line.flag("status")) {
    const Submission submission = named_submission(line);
    show_state(SubmissionWatch(submission).look(), line);
    return exit_ok;
  }

  Submission submission = choose_submission(line);
  SubmissionWatch watch(submission);
  note_interruptions();  // so that no job is submitted without being recorded
  SubmissionState state = fill_queue(submission, watch.look(), job_options(line));
  if (state.has_jobs() && line.flag("no-wait")) {
    show_state(state, line);
    print_message(fmt::format("To collect the shards when they have ended:\n  {}\n",
                              line.command_to_resume(state.id)));
    return exit_ok;
  }
  try {
    state = state.has_jobs() ? watch.wait() : state;
  } catch (const Interrupted&) {
    print_message(fmt::format("\nThe jobs go on; `{}` would end them. To wait again:\n  {}\n",
                              cancelling_command(submission.jobs),
                              line.command_to_resume(state.id)));
    throw;
  }
  return collect(submission, state, line);
}

}  // namespace twinbench::harness
