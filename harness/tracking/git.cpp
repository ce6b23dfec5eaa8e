#include "tracking/git.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {

Launch launch_in(const std::filesystem::path& folder, std::vector<std::string> command) {
  Launch launch{.command = std::move(command), .folder = folder};
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}) {
    launch.environment[name] = std::nullopt;  // a hook has them set
  }
  return launch;
}

std::optional<Repository> Repository::around(const std::filesystem::path& folder) {
  const std::optional<std::string> root = Repository(folder).ask({"rev-parse", "--show-toplevel"});
  return root ? std::optional(Repository(*root)) : std::nullopt;
}

std::optional<std::string> Repository::ask(const std::vector<std::string>& words,
                                           const std::string& input) const {
  // A repository's own configuration may name a command as its monitor.
  Launch launch = launch_in(root_, {"git", "-c", "core.fsmonitor=false", "--no-optional-locks"});
  launch.command.insert(launch.command.end(), words.begin(), words.end());
  launch.environment["GIT_NO_LAZY_FETCH"] = "1";
  const Descriptor given = memory_file();
  write_all(given.get(), input);
  lseek(given.get(), 0, SEEK_SET);
  launch.descriptors[STDIN_FILENO] = given.get();
  try {
    constexpr double patience = 600;
    Captured captured = capture(launch, patience);
    captured.out.resize(captured.out.find_last_not_of('\n') + 1);
    return captured.status == 0 ? std::optional(std::move(captured.out)) : std::nullopt;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

std::vector<std::string> Repository::list(const std::vector<std::string>& words,
                                          const std::string& input) const {
  std::vector<std::string> found;
  std::istringstream lines(ask(words, input).value_or(""));
  for (std::string line; std::getline(lines, line);) {
    found.push_back(line.substr(0, line.find(' ')));
  }
  return found;
}

std::optional<std::string> Repository::find_commit(const std::string& name) const {
  return ask({"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
}

std::string Repository::require_commit(const std::string& name) const {
  if (const std::optional<std::string> commit = find_commit(name)) {
    return *commit;
  }
  throw InputError(
      fmt::format("{} is no commit of the repository {}{}", quote(name), root_.string(),
                  is_shallow() ? "; `git fetch --unshallow` gets its older ones" : ""));
}

std::map<std::string, std::string> Repository::whole_ids(const std::set<std::string>& names) const {
  constexpr std::size_t shortest_id = 7;
  std::vector<std::string> asked;
  std::string input;
  for (const std::string& name : names) {
    if (printable(name) == name && name.find_first_of(" ~^:@") == std::string::npos) {
      const bool is_id = name.size() >= shortest_id &&
                         name.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
      input +=
          fmt::format("{}{}^{{commit}}\n", is_id ? "" : "refs/tags/", asked.emplace_back(name));
    }
  }
  std::map<std::string, std::string> ids;
  const std::vector<std::string> answers = list({"cat-file", "--batch-check"}, input);
  for (std::size_t index = 0; index < std::min(answers.size(), asked.size()); ++index) {
    if (!answers[index].ends_with('}')) {  // git repeats a name that it does not know
      ids[asked[index]] = answers[index];
    }
  }
  return ids;
}

std::string Repository::subject_of(const std::string& commit) const {
  return ask({"log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%s", commit, "--"})
      .value_or("");
}

bool Repository::is_ancestor(const std::string& earlier, const std::string& later) const {
  return ask({"merge-base", "--is-ancestor", earlier, later}).has_value();
}

bool Repository::is_dirty() const {
  return !ask({"status", "--porcelain", "--untracked-files=no"}).value_or("").empty();
}

bool Repository::is_shallow() const {
  return ask({"rev-parse", "--is-shallow-repository"}) == "true";
}

}  // namespace twinbench::harness
