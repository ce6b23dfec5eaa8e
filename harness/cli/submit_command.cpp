#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/job_script.hpp"
#include "cli/run_outcome.hpp"
#include "cli/study_choices.hpp"
#include "cli/submission_watch.hpp"
#include "report/labels.hpp"
#include "run/resumption.hpp"
#include "run/shards.hpp"
#include "run/slurm.hpp"
#include "store/journal.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

std::filesystem::path submissions_folder(const CommandLine& line) {
  const std::string beside_store =
      std::filesystem::path(line.store_path()).replace_filename("submissions");
  return std::filesystem::absolute(line.value("dir").value_or(beside_store));
}

/// That of --resume, or else the spec's latest.
Submission named_submission(const CommandLine& line) {
  const std::string id = line.value("resume").value_or("latest");
  const Spec spec = read_spec(line.operand());
  std::vector<Submission> found = read_submissions(submissions_folder(line));
  std::erase_if(found, [&](const Submission& one) {
    return id == "latest" ? !is_run_of(one.study, spec) : one.study.id != id;
  });
  if (found.empty()) {
    throw InputError(fmt::format("{} has no submission {}", submissions_folder(line).string(),
                                 id == "latest" ? "of " + quote(line.operand()) : quote(id)));
  }
  return found.back();
}

/// The one that the line names; or the same study's, if that has yet to be collected; or a new one.
Submission choose_submission(const CommandLine& line) {
  const std::optional<Submission> named =
      line.flag("resume") ? std::optional(named_submission(line)) : std::nullopt;
  if (!named && !line.flag("shards")) {
    throw InputError("--shards is missing; say into how many jobs to divide the study");
  }
  const std::int64_t count =
      line.flag("shards") ? parse_shard_count(*line.value("shards")) : named->shards();
  const StudyChoices choices(line, named ? &named->study : nullptr);
  const Spec spec = read_spec(line.operand(), choices.overrides);
  const Bench bench = line.open_bench();
  const Plan plan = bench.plan(spec, choices.only);
  line.protect_inputs(plan);
  line.require_outputs();
  check_required_names(line, bench);
  RunHeader study = choices.header(bench, spec, plan);
  embed_files_if_asked(line, plan, study);
  study.machines.clear();  // each shard adds its own
  if (named) {
    require_same_study(named->study, study, plan);
    if (count != named->shards()) {
      throw InputError(fmt::format("submission {} has {}, not {}", named->study.id,
                                   count_of(named->points.size(), "shard"), count));
    }
    return *named;
  }
  std::vector<Submission> open =
      line.flag("fresh") ? std::vector<Submission>{} : read_submissions(submissions_folder(line));
  std::erase_if(open, [&](const Submission& one) {
    return one.collected || one.shards() != count || one.study.commit != study.commit ||
           !study_changes(one.study, study, plan).empty();
  });
  if (!open.empty()) {
    print_message(fmt::format("Going on with submission {}; --fresh would start another.\n",
                              open.back().study.id));
    return open.back();
  }
  Submission fresh{submissions_folder(line) / study.id, study, {}};
  for (const std::vector<std::size_t>& share : divide_points(plan, count)) {
    fresh.points.push_back(share.size());
  }
  return fresh;
}

void submit_shards(Submission& submission, const std::vector<std::int64_t>& shards,
                   const CommandLine& line) {
  submission.save();
  for (const std::int64_t shard : shards) {
    if (!read_journal(submission.journal(shard))) {
      Journal(submission.journal(shard)).put_header(submission.shard_header(shard));
    }
  }
  const std::filesystem::path script = submission.folder / "job.sh";
  write_file(script, job_script(submission, line));
  const std::vector<std::string> options =
      line.rest().empty() ? submission.sbatch_options : line.rest();
  submission.jobs.push_back(submit_array(
      {"twinbench-" + submission.study.id, script, submission.folder, shards, options}));
  submission.sbatch_options = options;
  submission.collected = false;
  submission.save();
  print_message(fmt::format("Submitted {} as job {}. The files are in {}\n",
                            shards_label(shards, submission.shards()), submission.jobs.back(),
                            submission.folder.string()));
}

/// Resubmits what is missing, and gives the state after that.
SubmissionState fill_queue(Submission& submission, SubmissionState state, const CommandLine& line) {
  std::vector<std::int64_t> wanted = std::exchange(state.missing, {});
  if (line.flag("resume")) {  // only when asked, since the same may kill them each time
    std::ranges::copy(state.spoilt, std::back_inserter(wanted));
    std::erase_if(state.finished, [&](std::int64_t shard) {
      return std::ranges::binary_search(state.spoilt, shard);
    });
  }
  if (!wanted.empty()) {
    std::ranges::sort(wanted);
    submit_shards(submission, wanted, line);
    std::ranges::copy(wanted, std::back_inserter(state.pending));
    std::ranges::sort(state.pending);
  }
  return state;
}

void show_state(const SubmissionState& state, const CommandLine& line) {
  line.answer(
      [&](const Painter& paint) {
        return paint(fmt::format("Submission {}: {}", state.id, format_submission(state))) + '\n';
      },
      [&] { return submission_to_json(state); });
}

int collect(Submission& submission, const SubmissionState& state, const CommandLine& line) {
  const std::vector<ImportedFile> files{{submission.folder, submission.join()}};
  const RunRecord& run = *files.front().run;
  if (!run.cases.empty()) {
    static_cast<void>(Store(line.store_path(), true).import(files, true));
    submission.collected = run.header.complete;
    submission.save();
    present_run(run, line);
  }
  const std::string again = line.command_to_resume(submission.study.id);
  if (!run.header.complete) {
    const std::vector<std::int64_t> missing = run.header.join->missing();
    throw std::runtime_error(fmt::format(
        "{} did not finish.\n{}To submit only what is missing:\n  {}",
        shards_label(missing, submission.shards()), last_words(submission, missing), again));
  }
  if (!state.spoilt.empty()) {
    print_message(fmt::format("Something killed a worker in {}. To try those points again:\n  {}\n",
                              shards_label(state.spoilt, submission.shards()), again));
  }
  return exit_code_of(run, line);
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
  SubmissionState state = fill_queue(submission, watch.look(), line);
  if (state.has_jobs() && line.flag("no-wait")) {
    show_state(state, line);
    print_message(fmt::format("To collect the shards when they have ended:\n  {}\n",
                              line.command_to_resume(state.id)));
    return exit_ok;
  }
  try {
    state = state.has_jobs() ? watch.wait() : state;
  } catch (const Interrupted&) {
    print_message(
        fmt::format("\nThe jobs go on; `scancel {}` would end them. To wait again:\n  {}\n",
                    join(submission.jobs, " "), line.command_to_resume(state.id)));
    throw;
  }
  return collect(submission, state, line);
}

}  // namespace twinbench::harness
