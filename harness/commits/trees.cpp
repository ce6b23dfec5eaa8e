#include "commits/trees.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/digest.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

constexpr std::size_t most_trees = 24;

/// Beside a tree, once it is built. Its time is that of the tree's last use.
std::filesystem::path stamp_of(const std::filesystem::path& tree) {
  return tree.string() + ".built";
}

void run_step(const std::filesystem::path& folder, const std::vector<std::string>& command, int log,
              const char* what) {
  constexpr double nap = 0.02;
  Launch launch = launch_in(folder, command);
  launch.descriptors = {{STDOUT_FILENO, log}, {STDERR_FILENO, log}};
  Process process(launch);
  while (!process.ends_within(0)) {
    pause_for(nap);
  }
  if (const int status = process.finish(); status != 0) {
    constexpr std::size_t most_shown = 2000;
    const std::string said = read_whole(log);
    const std::string_view end =
        trim(std::string_view(said).substr(said.size() - std::min(said.size(), most_shown)));
    throw BuildFailure(
        fmt::format("{} {}{}{}", what, describe_end(status), end.empty() ? "" : "\n", end));
  }
}

}  // namespace

Trees::Trees(Repository repository, std::string command)
    : repository_(std::move(repository)),
      command_(std::move(command)),
      folder_(user_cache() / "trees" / digest_text(repository_.root().string() + '\n' + command_)),
      lock_(lock_file(folder_ / "lock", false)) {
  if (!lock_) {
    print_message("Waiting for another twinbench that builds this repository.\n");
    lock_ = lock_file(folder_ / "lock");
  }
  note_interruptions();
}

/// A clone that borrows the objects leaves no trace in the user's repository, as a worktree would.
void Trees::check_out(const std::string& commit, const std::filesystem::path& tree, int log) const {
  const auto git = [&](const std::filesystem::path& folder, std::vector<std::string> words) {
    words.insert(words.begin(), {"git", "-c", "core.hooksPath=/dev/null"});
    run_step(folder, words, log, "git");
  };
  git(folder_, {"clone", "--quiet", "--shared", "--no-checkout", "--origin=origin",
                repository_.root(), tree});
  if (repository_.is_shallow()) {  // of which git copies only what the branches have
    git(tree, {"fetch", "--quiet", "--update-shallow", "origin", commit});
  }
  if (const std::optional<std::string> origin = repository_.ask({"config", "remote.origin.url"})) {
    git(tree, {"config", "remote.origin.url", *origin});  // where submodules and large files are
  }
  git(tree, {"checkout", "--quiet", "--detach", commit});
  if (exists(tree / ".gitmodules")) {
    git(tree, {"submodule", "--quiet", "update", "--init", "--recursive"});
  }
}

void Trees::remove_oldest() const {
  std::multimap<std::filesystem::file_time_type, std::filesystem::path, std::greater<>> by_use;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (std::error_code unfinished; entry.is_directory()) {
      by_use.emplace(last_write_time(stamp_of(entry.path()), unfinished), entry.path());
    }
  }
  std::size_t count = 0;
  for (const auto& [used, tree] : by_use) {
    if (++count >= most_trees || !exists(stamp_of(tree))) {
      remove(stamp_of(tree));
      remove_all(tree);
    }
  }
}

std::filesystem::path Trees::built(const std::string& commit) {
  if (failures_.contains(commit)) {
    throw BuildFailure(failures_[commit]);
  }
  std::filesystem::path tree = folder_ / commit;
  if (!exists(stamp_of(tree)) || !exists(tree)) {
    remove(stamp_of(tree));
    remove_oldest();
    print_message(fmt::format("Building {}.\n", name_commit(repository_, commit)));
    const Descriptor log = memory_file();
    try {
      check_out(commit, tree, log.get());
      run_step(tree, {"/bin/sh", "-c", command_}, log.get(), "the build");
    } catch (const BuildFailure& failure) {
      remove_all(tree);
      failures_[commit] = failure.what();
      throw;
    }
  }
  write_file(stamp_of(tree), "");
  return tree;
}

std::string name_commit(const Repository& repository, const std::string& commit) {
  constexpr std::size_t digits = 12;
  return commit.substr(0, digits) + ' ' + quote(repository.subject_of(commit));
}

}  // namespace twinbench::harness
