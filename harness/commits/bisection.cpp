#include "commits/bisection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <array>
#include "base/errors.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

class Search {
 public:
  Search(Project& project, const std::string& good, const CaseKey& key, const ComparedCase& whole)
      : project_(project), git_(project.repository()), good_(good), key_(key), whole_(whole) {}

  /// Halves the commits between the good ones and `bad`, until only skipped ones are left there.
  Bisection run(std::string bad, bool first_parents) {
    std::vector<std::string> goods{good_};
    const auto between = [&](const char* order) {
      std::vector<std::string> words{"rev-list", order, bad, "--not"};
      if (first_parents) {
        words.insert(words.begin() + 1, "--first-parent");
      }
      words.insert(words.end(), goods.begin(), goods.end());
      words.emplace_back("--");
      return git_.list(words);
    };
    for (;;) {
      const std::vector<std::string> best_first = between("--bisect-all");
      const auto next = std::ranges::find_if(best_first, [&](const std::string& commit) {
        return commit != bad && !skipped_.contains(commit);
      });
      if (next == best_first.end()) {
        break;
      }
      if (const std::optional<bool> verdict = is_bad(*next)) {
        (*verdict ? bad : goods.emplace_back()) = *next;
      }
    }
    std::vector<std::string> candidates = between("--topo-order");
    std::ranges::reverse(candidates);
    return confirm(candidates).value_or(Bisection{whole_});
  }

  /// Sets the last of these commits against the nearest of its ancestors that is not among them.
  std::optional<Bisection> confirm(const std::vector<std::string>& candidates) {
    std::optional<std::string> parent = candidates.back();
    while (parent && std::ranges::count(candidates, *parent) > 0) {
      parent = git_.find_commit(*parent + '^');
    }
    // A change that is barely over the threshold must be found too. The step must be most of one.
    PairingOptions pairing = project_.options().pairing;
    pairing.compare.threshold *= 2.0 / 3;
    const ComparedCase step =
        parent ? project_.compare(*parent, candidates.back(), key_, pairing) : ComparedCase{};
    if (step.contrast != whole_.contrast) {
      return std::nullopt;
    }
    Bisection found{whole_, {.candidates = candidates}, step.ratio};
    if (candidates.size() == 1) {
      found.culprit.commit = candidates[0];
      found.culprit.subject = git_.subject_of(candidates[0]);
    }
    return found;
  }

 private:
  /// Whether it has more than half of the change; nothing if it must be skipped.
  std::optional<bool> is_bad(const std::string& commit) {
    const bool is_about_time = whole_.contrast == Contrast::slower;
    PairingOptions pairing = project_.options().pairing;
    pairing.pivot = is_about_time ? std::sqrt(whole_.ratio->median) : HUGE_VAL;
    const ComparedCase step = project_.compare(good_, commit, key_, pairing);
    if (!step.ratio && (is_about_time || step.contrast != Contrast::stopped_passing)) {
      skipped_.insert(commit);
      pass_over(project_, commit, step.reason);
      return std::nullopt;
    }
    return !step.ratio || step.ratio->median > *pairing.pivot;
  }

  Project& project_;
  const Repository& git_;
  const std::string& good_;
  const CaseKey& key_;
  const ComparedCase& whole_;
  std::set<std::string> skipped_;
};

}  // namespace

Bisection bisect_case(Project& project, const std::string& good, const std::string& bad,
                      const CaseKey& key, const ComparedCase& whole,
                      const std::vector<std::string>& suspects) {
  Search search(project, good, key, whole);
  const Repository& git = project.repository();
  for (const std::string& suspect : suspects) {
    if (const auto found =
            git.is_ancestor(suspect, good) ? std::nullopt : search.confirm({suspect})) {
      return *found;
    }
  }
  // Chance, or a branch that lacks a gain of the good commit, may lead the first search astray.
  for (const bool first_parents : {false, true}) {
    if (Bisection found = search.run(bad, first_parents); !found.culprit.candidates.empty()) {
      return found;
    }
  }
  return {
      whole,
      {.candidates = git.list({"rev-list", "--reverse", "--topo-order", bad, "--not", good, "--"})},
      whole.ratio};
}

Bisection bisect(Project& project, const std::string& good, const std::string& bad) {
  const Repository& git = project.repository();
  const std::array ends{git.require_commit(good), git.require_commit(bad)};
  if (ends[0] == ends[1] || !git.is_ancestor(ends[0], ends[1])) {
    throw InputError(
        fmt::format("GOOD must be an earlier commit of BAD's history, and {} is not one of {}",
                    quote(good), quote(bad)));
  }
  for (const std::string& commit : ends) {
    try {
      project.at(commit).check_requirements();
    } catch (const BuildFailure& failure) {
      throw std::runtime_error(fmt::format("{} does not build, and both ends must: {}",
                                           name_commit(git, commit), failure.what()));
    }
  }
  const auto gravity = [](const ComparedCase& one) {
    return std::pair(one.contrast == Contrast::faster ? Contrast::same : one.contrast,
                     one.ratio ? -one.ratio->median : 0);
  };
  std::optional<std::pair<CaseKey, ComparedCase>> worst;
  for (const CaseKey& key : project.own_cases(ends[1])) {
    if (ComparedCase one = project.compare(ends[0], ends[1], key, project.options().pairing);
        !worst || gravity(one) < gravity(worst->second)) {
      worst = {key, std::move(one)};
    }
  }
  if (!worst) {
    throw InputError("no case of this spec has an implementation from the repository");
  }
  const auto& [key, whole] = *worst;
  return whole.contrast <= Contrast::slower ? bisect_case(project, ends[0], ends[1], key, whole)
                                            : Bisection{whole, {}, whole.ratio};
}

}  // namespace twinbench::harness
