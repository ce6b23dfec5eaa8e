#include "worker/process/serve.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "worker/process/host_watch.hpp"
#include "worker/process/tasks.hpp"

namespace twinbench::harness {
namespace {

void send(Frame kind, const std::string& body) {
  const auto length = static_cast<std::uint32_t>(body.size());
  std::string frame(1, static_cast<char>(kind));
  frame.append(reinterpret_cast<const char*>(&length), sizeof length).append(body);
  write_all(reply_descriptor, frame);
}

Visit perform(const VisitTask& task) {
  return visit_case(
      task, [](const Stage& stage) { send(Frame::stage, Codec<Stage>::encode(stage)); },
      [](const Visit& part) { send(Frame::part, Codec<Visit>::encode(part)); });
}

template <class Task>
bool answer_if(std::string_view name) {
  if (name != Task::name) {
    return false;
  }
  const auto reply = Codec<typename Task::Reply>::encode(
      perform(Codec<Task>::decode(read_whole(request_descriptor))));
  std::fflush(nullptr);
  send(Frame::reply, reply);
  return true;
}

int answer(std::string_view task) {
  end_with_host();
  // A crash is a result, and its core file would land in the user's folder.
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  try {
    if (!answer_if<DescribeTask>(task) && !answer_if<ProbeTask>(task) &&
        !answer_if<ResolveTask>(task) && !answer_if<PrepareTask>(task) &&
        !answer_if<VisitTask>(task) && !answer_if<CheckTask>(task)) {
      throw std::runtime_error("the worker and the program come from different builds");
    }
    return exit_ok;
  } catch (const std::exception& error) {
    std::fflush(nullptr);
    const auto* failure = dynamic_cast<const WorkerFailure*>(&error);
    const bool killed = failure != nullptr && failure->cause() == Cause::killed;
    send(killed ? Frame::killed : Frame::error, error.what());
    return exit_finding;
  }
}

int run_in_foreground() {
  try {
    const Visit visit =
        visit_case(Codec<VisitTask>::decode(read_whole(request_descriptor)), [](const Stage&) {});
    if (visit.declined) {
      std::fprintf(stderr, "twinbench: skipped: %s\n", printable(*visit.declined).c_str());
      return exit_could_not;
    }
    std::fprintf(stderr, "Ran once, unchecked; the digest of its outputs is %s.\n",
                 visit.snapshots.at(0).digest.c_str());
    return exit_ok;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "twinbench: failed: %s\n", printable(error.what(), true).c_str());
    return exit_finding;
  }
}

}  // namespace

void serve(std::string_view task) {
  if (task.empty() || fcntl(request_descriptor, F_GETFD) < 0) {
    std::fputs("twinbench-worker is started by twinbench; see `twinbench --help`\n", stderr);
    _exit(exit_bad_input);
  }
  for (int descriptor = request_descriptor; descriptor <= reference_descriptor; ++descriptor) {
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // so that a crash does not lose what was printed
  if (task == "foreground") {
    std::exit(run_in_foreground());  // profilers write their results in exit handlers
  }
  _exit(answer(task));
}

}  // namespace twinbench::harness
