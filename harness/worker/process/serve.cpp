#include "worker/process/serve.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <map>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "worker/process/descriptors.hpp"
#include "worker/process/host_watch.hpp"
#include "worker/process/tasks.hpp"

namespace twinbench::harness {
namespace {

constexpr std::string_view foreground_task = "foreground";

void send(Frame kind, const std::string& body) {
  const auto length = static_cast<std::uint32_t>(body.size());
  std::string frame(1, static_cast<char>(kind));
  frame.append(reinterpret_cast<const char*>(&length), sizeof length).append(body);
  write_all(own_descriptor(reply_descriptor), frame);
}

template <class Task>
Task read_task() {
  return Codec<Task>::decode(read_whole(own_descriptor(request_descriptor)));
}

template <class Task>
std::string reply_to() {
  return Codec<typename Task::Reply>::encode(perform(read_task<Task>()));
}

int answer(std::string_view task, const MakeRunner& make_runner) {
  const auto visit = [&] {
    return Codec<Visit>::encode(visit_case(
        read_task<VisitTask>(), make_runner,
        [](const Stage& stage) { send(Frame::stage, Codec<Stage>::encode(stage)); },
        [](const Visit& part) { send(Frame::part, Codec<Visit>::encode(part)); }));
  };
  const std::map<std::string_view, std::function<std::string()>> tasks{
      {DescribeTask::name, reply_to<DescribeTask>},
      {ManifestTask::name, reply_to<ManifestTask>},
      {ProbeTask::name, reply_to<ProbeTask>},
      {ResolveTask::name, reply_to<ResolveTask>},
      {PrepareTask::name, reply_to<PrepareTask>},
      {CheckTask::name, reply_to<CheckTask>},
      {VisitTask::name, visit}};
  try {
    if (!tasks.contains(task)) {
      throw std::runtime_error("the worker and the program come from different builds");
    }
    const std::string reply = tasks.at(task)();
    std::fflush(nullptr);
    send(Frame::reply, reply);
    return exit_ok;
  } catch (const std::exception& error) {
    std::fflush(nullptr);
    const auto* failure = dynamic_cast<const WorkerFailure*>(&error);
    const bool killed = failure != nullptr && failure->cause() == Cause::killed;
    send(killed ? Frame::killed : Frame::error, error.what());
    return exit_finding;
  }
}

int run_in_foreground(const MakeRunner& make_runner) {
  try {
    const Visit visit = visit_case(read_task<VisitTask>(), make_runner, [](const Stage&) {});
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

void do_task(std::string_view task, const MakeRunner& make_runner) {
  if (task == foreground_task) {
    std::exit(run_in_foreground(make_runner));  // profilers write their results in exit handlers
  }
  _exit(answer(task, make_runner));
}

void serve(std::string_view task) {
  if (task.empty() || fcntl(request_descriptor, F_GETFD) < 0) {
    std::fputs("twinbench-worker is started by twinbench; see `twinbench --help`\n", stderr);
    _exit(exit_bad_input);
  }
  for (int descriptor = request_descriptor; descriptor <= reference_descriptor; ++descriptor) {
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // so that a crash does not lose what was printed
  std::signal(SIGPIPE, [](int) {});          // so that writing to a dead command is an error
  if (task != foreground_task) {
    end_with_host();
    // A crash is a result, and its core file would land in the user's folder.
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
  }
  do_task(task, [&](const VisitTask& visit) {
    return visit.implementation.command.empty() ? library_runner(visit)
                                                : command_runner(visit, std::string(task));
  });
}

}  // namespace twinbench::harness
