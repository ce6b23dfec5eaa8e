#include "worker/process/host_watch.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <fstream>

#include "base/process.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {
namespace {

std::array<char, 64> children_path;

/// A signal handler, so it allocates nothing. A child's death hands its own children over to this
/// process, even those that left the group, and so each is killed in turn.
void end_all(int /*signal*/) {
  for (pid_t child = 1; child > 0;) {
    std::array<char, 16> first{};
    const int file = open(children_path.data(), O_RDONLY);
    child = 0;
    if (file >= 0 && read(file, first.data(), first.size()) > 0) {
      std::from_chars(first.data(), first.data() + first.size(), child);
    }
    close(file);
    if (child > 0 && (kill(child, SIGKILL) != 0 || waitpid(child, nullptr, 0) < 0)) {
      break;
    }
  }
  kill(0, SIGKILL);
}

}  // namespace

void end_with_host() {
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  if (getpgrp() != getpid()) {
    return;
  }
  std::snprintf(children_path.data(), children_path.size(), "/proc/self/task/%d/children",
                getpid());
  adopt_orphans();
  const int signal = SIGRTMAX - 3;  // which a plugin, unlike SIGTERM, is unlikely to take over
  std::signal(signal, end_all);
  prctl(PR_SET_PDEATHSIG, signal);
  pollfd host{reply_descriptor, 0, 0};
  if (poll(&host, 1, 0) > 0) {  // it died before that
    end_all(signal);
  }
}

}  // namespace twinbench::harness
