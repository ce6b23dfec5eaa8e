// A repository's commits, each checked out and built in a folder of its own in the user's cache.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/files.hpp"
#include "tracking/git.hpp"

namespace twinbench::harness {

class BuildFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A build starts from a clean tree, so nothing is left in it from another commit.
class Trees {
 public:
  /// `command` is for a shell, and may be empty. Waits for any other process that uses these trees.
  Trees(Repository repository, std::string command);

  /// The root of that commit's tree, which is built unless it has been. Throws `BuildFailure`.
  std::filesystem::path built(const std::string& commit);

 private:
  void check_out(const std::string& commit, const std::filesystem::path& tree, int log) const;
  void remove_oldest() const;

  Repository repository_;
  std::string command_;
  std::filesystem::path folder_;
  std::optional<Descriptor> lock_;
  std::map<std::string, std::string> failures_;
};

/// "1a2b3c4d5e6f 'Its subject'"
std::string name_commit(const Repository& repository, const std::string& commit);

}  // namespace twinbench::harness
