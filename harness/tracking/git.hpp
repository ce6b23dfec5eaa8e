// Questions to a user's git repository. None of them changes it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/process.hpp"

namespace twinbench::harness {

/// `command` in that folder, without the variables by which git would go to another repository.
Launch launch_in(const std::filesystem::path& folder, std::vector<std::string> command);

class Repository {
 public:
  /// The one that holds this folder, if git can read it.
  static std::optional<Repository> around(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

  /// What git prints, without the last line's end; nothing if it fails.
  [[nodiscard]] std::optional<std::string> ask(const std::vector<std::string>& words,
                                               const std::string& input = {}) const;

  /// The first word of each line that git prints.
  [[nodiscard]] std::vector<std::string> list(const std::vector<std::string>& words,
                                              const std::string& input = {}) const;

  /// The whole id of the commit that a name such as HEAD~2 stands for.
  [[nodiscard]] std::optional<std::string> find_commit(const std::string& name) const;

  /// The same, which throws `InputError` if there is none.
  [[nodiscard]] std::string require_commit(const std::string& name) const;

  /// The whole ids for those of `names` that are its ids or tags. A branch moves, and so is
  /// neither.
  [[nodiscard]] std::map<std::string, std::string> whole_ids(
      const std::set<std::string>& names) const;

  [[nodiscard]] std::string subject_of(const std::string& commit) const;

  /// A commit is its own ancestor.
  [[nodiscard]] bool is_ancestor(const std::string& earlier, const std::string& later) const;

  /// Whether a tracked file has changes that are not committed.
  [[nodiscard]] bool is_dirty() const;

  /// Whether it lacks its older commits, as a clone in CI often does.
  [[nodiscard]] bool is_shallow() const;

 private:
  explicit Repository(std::filesystem::path root) : root_(std::move(root)) {}

  std::filesystem::path root_;
};

}  // namespace twinbench::harness
