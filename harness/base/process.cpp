#include "base/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <sstream>
#include <thread>

#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::vector<std::string> changed_environment(const Launch& launch) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!launch.environment.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
      entries.emplace_back(*entry);
    }
  }
  for (const auto& [name, value] : launch.environment) {
    if (value) {
      entries.push_back(name + '=' + *value);
    }
  }
  return entries;
}

std::vector<char*> word_pointers(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  for (std::size_t index = 0; index < words.size(); ++index) {
    pointers[index] = const_cast<char*>(words[index].c_str());
  }
  return pointers;
}

/// A search that meets a folder it may not enter ends in EACCES, even if the program is nowhere.
bool is_missing_from_path(const std::string& program) {
  const char* path = std::getenv("PATH");
  if (path == nullptr || program.find('/') != std::string::npos) {
    return false;
  }
  std::istringstream folders(path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((std::filesystem::path(folder) / program).c_str(), F_OK) == 0) {
      return false;
    }
  }
  return true;
}

/// Copies with numbers above every target, so that placing one cannot close another.
std::map<int, Descriptor> lifted_descriptors(const Launch& launch) {
  constexpr int above_targets = 32;
  std::map<int, Descriptor> lifted;
  for (const auto& [target, source] : launch.descriptors) {
    lifted[target] = Descriptor(fcntl(source, F_DUPFD_CLOEXEC, above_targets));
    if (lifted[target].get() < 0) {
      throw_system_error("cannot copy a file descriptor");
    }
  }
  return lifted;
}

std::vector<pid_t> with_descendants(pid_t ancestor) {
  std::vector<pid_t> family{ancestor};
  for (std::size_t next = 0; next < family.size(); ++next) {
    std::error_code ended;
    for (std::filesystem::directory_iterator
             thread(fmt::format("/proc/{}/task", family[next]), ended),
         end;
         !ended && thread != end; thread.increment(ended)) {
      std::istringstream children(read_system_file(thread->path() / "children"));
      for (pid_t child = 0; children >> child;) {
        family.push_back(child);
      }
    }
  }
  return family;
}

double resident_bytes(pid_t id) {
  double whole = 0;
  double pages = 0;
  std::istringstream(read_system_file(fmt::format("/proc/{}/statm", id))) >> whole >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// Each page is divided among the processes that map it.
double proportional_bytes(pid_t id) {
  constexpr std::string_view key = "\nPss:";
  const std::string sums = read_system_file(fmt::format("/proc/{}/smaps_rollup", id));
  const std::size_t found = sums.find(key);
  return found == std::string::npos ? resident_bytes(id)
                                    : 1024 * leading_number<double>(&sums[found + key.size()]);
}

}  // namespace

Process::Process(const Launch& launch) : own_group_(launch.own_group) {
  const std::map<int, Descriptor> descriptors = lifted_descriptors(launch);
  const std::vector<std::string> environment = changed_environment(launch);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
  }
  for (const auto& [target, source] : descriptors) {
    posix_spawn_file_actions_adddup2(&actions, source.get(), target);
  }
  if (!launch.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, own_group_ ? POSIX_SPAWN_SETPGROUP : 0);
  const int error =
      posix_spawnp(&id_, launch.command.at(0).c_str(), &actions, &attributes,
                   word_pointers(launch.command).data(), word_pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    const int cause = error == EACCES && is_missing_from_path(launch.command[0]) ? ENOENT : error;
    throw std::system_error(cause, std::generic_category(), "cannot run " + launch.command[0]);
  }
}

void Process::wait() const {
  siginfo_t ended{};
  while (waitid(P_PID, id_, &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
}

bool Process::ends_within(double seconds) const {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  while (!status_) {
    siginfo_t ended{};
    // The child stays a zombie, so its id cannot be reused before `finish` signals its group.
    if (waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) {
      break;
    }
    if (Clock::now() >= deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

std::optional<double> Process::bytes_held_over(double limit) const {
  const std::vector<pid_t> family = with_descendants(id_);
  const auto sum = [&](double (*bytes_of)(pid_t)) {
    return std::transform_reduce(family.begin(), family.end(), 0.0, std::plus(), bytes_of);
  };
  // Finding the shares walks every page and stalls the process, so it is done only if it matters.
  double held = sum(resident_bytes);
  held = held > limit && family.size() > 1 ? sum(proportional_bytes) : held;
  return held > limit ? std::optional(held) : std::nullopt;
}

int Process::finish() {
  if (!status_) {
    if (own_group_) {
      kill(-id_, SIGKILL);
    }
    kill(id_, SIGKILL);
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    status_ = status;
  }
  return *status_;
}

void become(const Launch& launch) {
  for (const auto& [target, source] : lifted_descriptors(launch)) {
    dup2(source.get(), target);
  }
  const std::vector<std::string> environment = changed_environment(launch);
  execvpe(launch.command.at(0).c_str(), word_pointers(launch.command).data(),
          word_pointers(environment).data());
  throw_system_error("cannot run " + launch.command[0]);
}

std::string describe_end(int status) {
  if (!WIFSIGNALED(status)) {
    return fmt::format("exited with code {}", WEXITSTATUS(status));
  }
  const int signal = WTERMSIG(status);
  const char* name = sigabbrev_np(signal);
  if (was_killed(status)) {
    return fmt::format("was killed by SIG{}{}", name,
                       signal == SIGKILL ? " (perhaps for lack of memory)" : "");
  }
  return fmt::format("crashed with SIG{} ({})", name != nullptr ? name : "NAL", strsignal(signal));
}

bool was_killed(int status) {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
}

Captured capture(Launch launch, double seconds) {
  const Descriptor out = memory_file();
  const Descriptor err = memory_file();
  launch.descriptors.insert({{STDOUT_FILENO, out.get()}, {STDERR_FILENO, err.get()}});
  Process process(launch);
  static_cast<void>(process.ends_within(seconds));
  return {process.finish(), read_whole(out.get()), read_whole(err.get())};
}

std::optional<std::string> output_of(const std::vector<std::string>& command) {
  try {
    constexpr double patience = 600;
    Captured captured = capture({command}, patience);
    return captured.status == 0 ? std::optional(std::move(captured.out)) : std::nullopt;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

void adopt_orphans() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

std::vector<pid_t> child_processes() {
  std::vector<pid_t> children;
  siginfo_t ignored{};
  if (waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) != 0) {
    return children;  // the usual case, found without reading every process's status
  }
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
    const pid_t id = leading_number<pid_t>(entry.path().filename().native());
    const std::string status = id > 0 ? read_system_file(entry.path() / "stat") : "";
    std::istringstream fields(status.substr(status.rfind(')') + 1));  // after the program's name
    char state = 0;
    pid_t parent = 0;
    if (fields >> state >> parent && parent == getpid()) {
      children.push_back(id);
    }
  }
  return children;
}

void kill_children(const std::vector<pid_t>& spared) {
  for (bool killed = true; killed;) {
    killed = false;
    for (const pid_t child : child_processes()) {
      if (std::ranges::count(spared, child) == 0 && kill(child, SIGKILL) == 0) {
        waitpid(child, nullptr, 0);
        killed = true;
      }
    }
  }
}

}  // namespace twinbench::harness
