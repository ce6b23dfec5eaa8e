// The commands that build a user's commits: nightly, backfill and bisect.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include <unistd.h>
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/study_options.hpp"
#include "cli/tracking_options.hpp"
#include "commits/results_folder.hpp"
#include "commits/suspects.hpp"
#include "record/privacy.hpp"
#include "report/html/report_files.hpp"
#include "report/json/tracking_json.hpp"
#include "report/text/commits_text.hpp"
#include "report/text/gate_summary.hpp"
#include "report/text/progress_text.hpp"
#include "report/text/run_text.hpp"
#include "study/loop.hpp"

namespace twinbench::harness {
namespace {

void add_project_options(CommandLine& line) {
  line.add_option("build", "COMMAND", "builds a commit, in the root of its tree");
  line.add_option("repository", "DIR",
                  "the git repository (default: this folder's, or the spec's)");
}

std::optional<Repository> find_repository(const CommandLine& line) {
  const std::optional<Repository> own = Repository::around(line.value("repository").value_or("."));
  return own || line.flag("repository")
             ? own
             : Repository::around(std::filesystem::absolute(line.operands()[0]).parent_path());
}

Repository require_repository(const CommandLine& line) {
  if (const std::optional<Repository> repository = find_repository(line)) {
    return *repository;
  }
  throw InputError(fmt::format("{} is in no git repository; name one with --repository",
                               quote(line.value("repository").value_or("this folder"))));
}

ProjectOptions project_options(const CommandLine& line) {
  const StudyChoices choices = study_choices(line);
  Spec spec = read_spec(line.operands()[0], choices.overrides);
  const auto open_bench = [&line, gpu = spec.gpu](const std::vector<std::string>& paths) {
    return line.open_bench(gpu, paths);
  };
  return {std::move(spec),
          choices,
          line.value("build").value_or(""),
          line.values("plugin-path"),
          pairing_options(line),
          open_bench,
          show_progress};
}

/// What a night runs: a commit's own plugins if it has any, and otherwise those that are at hand.
class Night {
 public:
  explicit Night(const CommandLine& line) : repository_(find_repository(line)) {
    ProjectOptions options = project_options(line);
    if (options.build.empty() && !(repository_ && options.has_own_plugins())) {
      plain_.emplace(open_study(line, nullptr));
      return;
    }
    project_.emplace(require_repository(line), std::move(options));
    commit_ = repository_->require_commit(line.value("commit").value_or("HEAD"));
    if (!line.flag("commit") && repository_->is_dirty()) {
      print_warning("the checkout has changes that are not committed, and they are not measured");
    }
    try {
      line.protect_inputs(study().plan);
    } catch (const BuildFailure& failure) {
      throw std::runtime_error(fmt::format("the build failed for {}: {}",
                                           name_commit(*repository_, commit_), failure.what()));
    }
  }

  const PlannedSpec& study() { return project_ ? project_->at(commit_) : *plain_; }

  /// The history is followed from tonight's commit, with the repository's own accepted changes.
  [[nodiscard]] HistorySelection selection(const CommandLine& line) const {
    HistorySelection selection = history_selection(line);
    selection.only.clear();  // which chooses tonight's cases
    selection.source.branch = commit_;
    if (repository_) {
      selection.source.repository = repository_->root();
      if (const auto own = repository_->root() / default_acceptances_file;
          !line.flag("accepted") && exists(own)) {
        selection.accepted = own;
      }
    }
    static_cast<void>(selection.assess({}));  // a bad file is refused before the run
    return selection;
  }

  RunRecord measure(const HistorySelection& selection, const ResultsFolder& results) {
    const PlannedSpec& planned = study();
    OpenRun open(planned.bench, planned.plan,
                 project_ ? project_->header_at(commit_) : planned.new_header(), {},
                 {.store = selection.source.store, .repository = selection.source.repository});
    open.complete(show_progress);
    RunRecord run = open.record();
    results.keep(run);
    if (project_) {
      settle_suspects(*project_, commit_, run, selection);
      results.keep(run);
    }
    return run;
  }

 private:
  std::optional<Repository> repository_;
  std::optional<Project> project_;
  std::string commit_;
  std::optional<PlannedSpec> plain_;
};

/// A night whose own run counts for nothing must not pass on the strength of the others.
int exit_code_of_night(const RunRecord& run, const History& history, int ran, int checked) {
  const bool is_left_out = std::ranges::any_of(history.uncommitted, [&](const Occasion* occasion) {
    return occasion->origin == occasion_of(run.header).origin;
  });
  if (is_left_out) {
    print_message(
        "twinbench: tonight's run is not judged, since its checkout has changes that are not "
        "committed\n");
  }
  if (ran == exit_finding || checked == exit_finding) {
    return exit_finding;
  }
  return is_left_out ? exit_could_not : checked;
}

}  // namespace

int nightly_command(CommandLine& line) {
  add_project_options(line);
  add_selection_options(line);
  add_pairing_options(line);
  add_markdown_option(line);
  add_embed_option(line);
  line.add_option("results", "DIR",
                  "where the store, the runs and the verdict go (default results)");
  line.add_option("commit", "ID", "measure this commit, and not HEAD");
  line.add_option("accepted", "FILE", "the accepted changes (default twinbench-accepted.yaml)");
  line.add_flag("allow-new", "pass even if there is too little history to judge");
  line.add_flag("check-only", "make one call a case, check it, and report no times");
  line.add_flag("dry-run", "build, and list the cases; run and keep nothing");
  line.parse();
  if (line.flag("dry-run")) {
    Night night(line);
    return list_cases(line, night.study());
  }
  require_answerable(line);
  const ResultsFolder results(line.value("results").value_or("results"));
  for (const std::filesystem::path& stale :
       {results.markdown(), results.verdict(), results.report()}) {
    line.require_output(stale);
    remove(stale);  // an earlier night's verdict must not pass for this one's
  }
  Night night(line);
  night.study().check_requirements();
  const HistorySelection selection = night.selection(line);
  results.complete_store(line.store_path());
  const RunRecord run = night.measure(selection, results);
  if (line.value("json") != "-" && line.value("markdown") != "-") {
    print_output(format_run(run, Painter::for_descriptor(STDOUT_FILENO)) + '\n');
  }
  const int ran = exit_code_of(run, night.study().choices.required);

  const History history = selection.load();
  const std::vector<Assessment> assessments = selection.assess(history);
  const int checked = gate_exit_code(assessments, line.flag("allow-new"));
  const ChangeSummary summary = gate_summary(history, assessments, selection.threshold, checked);
  const auto json = [&] { return assessments_to_json(assessments, selection.threshold, false); };
  line.write(results.markdown(), summary_markdown(summary));
  line.write(results.verdict(), json());
  const RunRecord shown = without_private_details(run);
  line.write(results.report(), report_page({&shown, 1}, selection));
  answer_with_summary(line, summary, json);
  return exit_code_of_night(run, history, ran, checked);
}

int backfill_command(CommandLine& line) {
  add_project_options(line);
  add_selection_options(line);
  add_embed_option(line);
  line.add_option("every", "N", "measure only every N-th commit, counting back from NEW");
  line.add_option("results", "DIR", "also keep each run in DIR/runs, as nightly does");
  line.parse();
  const std::string given = line.value("every").value_or("1");
  std::size_t every = 0;
  if (std::from_chars(given.data(), given.data() + given.size(), every).ptr !=
          given.data() + given.size() ||
      every == 0) {
    throw InputError("--every takes a whole number above 0, not " + quote(given));
  }
  line.require_outputs();
  Project project(require_repository(line), project_options(line));
  std::optional<ResultsFolder> results;
  if (const std::optional<std::string> folder = line.value("results")) {
    results.emplace(*folder).complete_store(line.store_path());
  }
  const std::vector<BackfilledCommit> done =
      backfill(project, line.operands()[1], every, line.store_path(), [&](const RunRecord& run) {
        if (results) {
          results->keep(run);
        }
      });
  line.answer([&](const Painter& paint) { return format_backfill(done, paint); },
              [&] { return backfill_to_json(done); });
  return std::ranges::all_of(done, [](const BackfilledCommit& one) { return one.run.empty(); })
             ? exit_could_not
             : exit_ok;
}

int bisect_command(CommandLine& line) {
  add_project_options(line);
  add_selection_options(line);
  add_pairing_options(line);
  line.parse();
  line.require_outputs();
  Project project(require_repository(line), project_options(line));
  const Bisection found = bisect(project, line.operands()[1], line.operands()[2]);
  line.answer([&](const Painter& paint) { return format_bisection(found, paint); },
              [&] { return bisection_to_json(found); });
  return found.culprit.commit.empty() ? exit_could_not : exit_ok;
}

}  // namespace twinbench::harness
