#include "commits/backfill.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "study/loop.hpp"

namespace twinbench::harness {
namespace {

std::vector<std::string> commits_in(const Repository& git, const std::string& range,
                                    std::size_t every) {
  const std::size_t dots = range.find("..");
  if (dots == 0 || dots == std::string::npos || range.find("...") != std::string::npos) {
    throw InputError(
        fmt::format("{} is no range of commits; write OLD..NEW, such as v1.0..HEAD", quote(range)));
  }
  const std::string newest =
      git.require_commit(dots + 2 < range.size() ? range.substr(dots + 2) : "HEAD");
  const std::vector<std::string> all = git.list({"rev-list", "--first-parent", newest, "--not",
                                                 git.require_commit(range.substr(0, dots)), "--"});
  if (all.empty()) {
    throw InputError(fmt::format("{} has no commits; the older one comes first", quote(range)));
  }
  std::vector<std::string> chosen;
  for (std::size_t index = 0; index < all.size(); index += every) {
    chosen.insert(chosen.begin(), all[index]);
  }
  return chosen;
}

/// The id of a whole run of that commit which is like `model`, or nothing.
std::string run_like(const RunHeader& model, const std::string& commit,
                     const std::vector<RunHeader>& runs) {
  const Occasion wanted = occasion_of(model);
  const auto found = std::ranges::find_if(runs, [&](const RunHeader& run) {
    return run.commit == commit && run.complete && !run.dirty && !run.shard &&
           run.spec == model.spec && run.overrides == model.overrides &&
           occasion_of(run).suite == wanted.suite && occasion_of(run).machine == wanted.machine;
  });
  return found != runs.end() ? found->id : "";
}

}  // namespace

std::vector<BackfilledCommit> backfill(Project& project, const std::string& range,
                                       std::size_t every, const std::filesystem::path& store,
                                       const std::function<void(const RunRecord&)>& on_run) {
  const Repository& git = project.repository();
  const std::vector<std::string> commits = commits_in(git, range, every);
  const std::vector<RunHeader> stored =
      exists(store) ? Store(store, false).headers() : std::vector<RunHeader>{};
  std::optional<RunHeader> model;
  std::vector<BackfilledCommit> done;
  for (const std::string& commit : commits) {
    BackfilledCommit& one =
        done.emplace_back(BackfilledCommit{commit, git.subject_of(commit), "skipped"});
    try {
      model = model ? model : project.header_at(commit);
      if (one.run = run_like(*model, commit, stored); !one.run.empty()) {
        one.outcome = "known";
        continue;
      }
      project.at(commit).check_requirements();
    } catch (const BuildFailure& failure) {
      one.reason = pass_over(project, commit, failure.what());
      continue;
    } catch (const InputError& error) {  // an older commit may lack a parameter
      one.reason = pass_over(project, commit, error.what());
      continue;
    }
    const PlannedSpec& study = project.at(commit);
    OpenRun open(study.bench, study.plan, project.header_at(commit), {},
                 {.store = store, .repository = git.root()});
    open.complete(project.options().start_progress);
    on_run(open.record());
    one.outcome = "measured";
    one.run = open.record().header.id;
  }
  return done;
}

}  // namespace twinbench::harness
