// One spec, run with the plugins of any commit of a user's repository.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <set>
#include "commits/trees.hpp"
#include "study/other_build.hpp"

namespace twinbench::harness {

struct ProjectOptions {
  Spec spec;
  StudyChoices choices;
  std::string build;                      ///< a command for a shell
  std::vector<std::string> plugin_paths;  ///< a relative one is in each commit's tree
  PairingOptions pairing;
  std::function<Bench(const std::vector<std::string>& plugin_paths)> open_bench;
  StartProgress start_progress;

  /// Whether a plugin comes from the commits. If none does, they all give the same times.
  [[nodiscard]] bool has_own_plugins() const;
};

/// A case of a spec, under any seed.
struct CaseKey {
  std::string name;
  Values conditions;

  auto operator<=>(const CaseKey&) const = default;
};

class Project {
 public:
  /// Throws `InputError` unless the options have plugins of their own.
  Project(const Repository& repository, ProjectOptions options);

  [[nodiscard]] const Repository& repository() const { return repository_; }
  [[nodiscard]] const ProjectOptions& options() const { return options_; }

  /// Builds the commit, and plans the spec. Throws `BuildFailure`, also if a plugin is missing or
  /// does not load, and `InputError` if the plugins refuse the spec.
  const PlannedSpec& at(const std::string& commit);

  /// The header of a new run of that commit.
  RunHeader header_at(const std::string& commit);

  /// The cases whose implementations come from that commit.
  std::vector<CaseKey> own_cases(const std::string& commit);

  /// Paired rounds of one case under the spec's first seed. If the commits cannot be compared, the
  /// reason says why.
  ComparedCase compare(const std::string& before, const std::string& after, const CaseKey& key,
                       const PairingOptions& pairing);

 private:
  [[nodiscard]] std::vector<Plugin> own_plugins(const std::string& commit);

  Repository repository_;
  ProjectOptions options_;
  Trees trees_;
  std::map<std::string, PlannedSpec> studies_;
  std::set<std::string> said_;  // the cautions that have been shown
};

/// Says on standard error that a commit is passed over, and gives the first line of the reason.
std::string pass_over(const Project& project, const std::string& commit, const std::string& reason);

}  // namespace twinbench::harness
