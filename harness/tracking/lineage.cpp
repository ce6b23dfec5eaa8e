#include "tracking/lineage.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "tracking/git.hpp"

namespace twinbench::harness {
namespace {

/// The commits that were measured, by the names that the occasions have for them.
struct Lineage {
  std::map<std::string, std::int64_t> steps_back;  ///< from the branch's tip
  std::set<std::string> elsewhere;
};

/// Where to look from, best first. An older commit that is checked out alone belongs to a branch.
std::vector<std::string> tips_of(const Repository& repository) {
  const std::vector<std::string> trunks{"refs/heads/main", "refs/heads/master",
                                        "refs/remotes/origin/HEAD", "refs/remotes/origin/main",
                                        "refs/remotes/origin/master"};
  std::vector<std::string> tips;
  if (!repository.ask({"symbolic-ref", "--quiet", "HEAD"})) {
    const std::vector<std::string> holders =
        repository.list({"for-each-ref", "--contains=HEAD", "--sort=-committerdate",
                         "--format=%(refname)", "refs/heads", "refs/remotes"});
    const auto trunk = std::ranges::find_first_of(trunks, holders);
    if (!holders.empty()) {
      tips.push_back(trunk != trunks.end() ? *trunk : holders[0]);
    }
  }
  tips.emplace_back("HEAD");
  tips.insert(tips.end(), trunks.begin(), trunks.end());
  return tips;
}

/// Only first parents count, since the commits of a merged branch lack what the trunk had by then.
std::optional<Lineage> lineage_in(const Repository& repository,
                                  const std::set<std::string>& commits, const std::string& branch) {
  const std::map<std::string, std::string> ids = repository.whole_ids(commits);
  if (ids.empty()) {
    return std::nullopt;
  }
  const bool is_shallow = repository.is_shallow();  // then it cannot tell what is no ancestor
  for (const std::string& tip :
       branch.empty() ? tips_of(repository) : std::vector{repository.require_commit(branch)}) {
    std::unordered_map<std::string, std::int64_t> line;
    for (const std::string& commit : repository.list({"rev-list", "--first-parent", tip, "--"})) {
      line.emplace(commit, line.size());
    }
    Lineage lineage;
    for (const auto& [name, id] : ids) {
      if (line.contains(id)) {
        lineage.steps_back[name] = line[id];
      } else if (!is_shallow) {
        lineage.elsewhere.insert(name);
      }
    }
    if (!lineage.steps_back.empty() || !branch.empty()) {
      return lineage;
    }
  }
  return std::nullopt;
}

Lineage find_lineage(const std::set<std::string>& commits,
                     const std::vector<std::filesystem::path>& folders, const std::string& branch) {
  for (const std::filesystem::path& folder :
       commits.empty() ? std::vector<std::filesystem::path>{} : folders) {
    if (const std::optional<Repository> repository = Repository::around(folder)) {
      if (std::optional<Lineage> lineage = lineage_in(*repository, commits, branch)) {
        return std::move(*lineage);
      }
    }
  }
  if (!branch.empty() && !commits.empty()) {
    throw InputError(
        "--branch needs the repository whose commits were measured; name it with --repository");
  }
  return {};
}

/// Each occasion comes before all of any later commit. `by_age` has the newest commit first.
void place_in_order(const std::map<std::int64_t, std::vector<Occasion*>>& by_age) {
  Timestamp latest = std::numeric_limits<Timestamp>::max();
  for (const auto& [age, occasions] : by_age) {
    for (Occasion* occasion : occasions) {
      occasion->place = std::min(occasion->time, latest);
    }
    latest = std::ranges::min(occasions, {}, &Occasion::place)->place - 1;
  }
}

}  // namespace

std::size_t follow_branch(std::map<std::int64_t, Occasion>& occasions,
                          const std::vector<std::filesystem::path>& folders,
                          const std::string& branch) {
  std::set<std::string> commits;
  std::map<std::tuple<std::string, std::string, std::string>, Timestamp> first_measured;
  for (const auto& [number, occasion] : occasions) {
    commits.insert(occasion.commit);
    Timestamp& first =
        first_measured
            .try_emplace({occasion.machine, occasion.suite, occasion.commit}, occasion.time)
            .first->second;
    first = std::min(first, occasion.time);
  }
  commits.erase("");
  const Lineage lineage = find_lineage(commits, folders, branch);
  const std::size_t left_out = std::erase_if(occasions, [&](const auto& entry) {
    return lineage.elsewhere.contains(entry.second.commit);
  });

  // Each machine has its own pace. So does each suite whose commits are not known to be of one
  // line.
  std::map<std::pair<std::string, std::optional<std::string>>,
           std::map<std::int64_t, std::vector<Occasion*>>>
      lines;
  for (auto& [number, occasion] : occasions) {
    if (const auto known = lineage.steps_back.find(occasion.commit);
        known != lineage.steps_back.end()) {
      lines[{occasion.machine, std::nullopt}][known->second].push_back(&occasion);
    } else if (!occasion.commit.empty()) {
      const Timestamp first = first_measured[{occasion.machine, occasion.suite, occasion.commit}];
      lines[{occasion.machine, occasion.suite}][-first].push_back(&occasion);
    }
  }
  for (const auto& [key, by_age] : lines) {
    place_in_order(by_age);
  }
  return left_out;
}

}  // namespace twinbench::harness
