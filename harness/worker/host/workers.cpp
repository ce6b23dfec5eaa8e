#include "worker/host/workers.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>

#include "base/files.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

using Clock = std::chrono::steady_clock;

/// Follows what a worker writes until it answers, ends or runs out of time.
class Watch {
 public:
  Watch(int frames, int output, const Stage& start, const OnPart& on_part)
      : sources_{{{frames, POLLIN, 0}, {output, POLLIN, 0}}},
        memory_limit_(start.memory_limit),
        on_part_(on_part) {
    enter(start);
  }

  std::string await_reply(Process& process) {
    constexpr int tick_milliseconds = 100;
    // The worker's own children may keep the pipe open, so its closing is not the only sign.
    while (!answer_ && sources_[0].fd >= 0 && !process.ends_within(0)) {
      const bool spoke = read_once(tick_milliseconds);
      throw_if_interrupted();
      if (!answer_ && Clock::now() > deadline_) {
        end(process,
            fmt::format("timed out after {} s while {}", format_number(stage_.timeout),
                        stage_.activity),
            Cause::timeout);
      }
      // A worker speaks just before it starts its clock, and is left alone then.
      if (memory_limit_ > 0 && (!spoke || Clock::now() > next_weighing_)) {
        weigh(process);
      }
    }
    // A worker that is still giving its memory back would disturb the next one.
    constexpr double seconds_to_free_memory = 60;
    constexpr double seconds_to_die = 5;
    const bool ended = process.ends_within(answer_ ? seconds_to_free_memory : seconds_to_die);
    const int status = process.finish();
    drain();
    if (!answer_) {
      const bool killed = ended && was_killed(status);
      if (killed) {
        // A scheduler signals all of a job's processes in turn, and then this is no failure.
        constexpr double moment = 0.1;
        pause_for(moment);
      }
      fail(fmt::format("{} while {}", ended ? describe_end(status) : "stopped answering",
                       stage_.activity),
           killed ? Cause::killed : Cause::error);
    }
    if (answer_->first != Frame::reply) {
      fail(answer_->second, answer_->first == Frame::killed ? Cause::killed : Cause::error);
    }
    return std::move(answer_->second);
  }

 private:
  static constexpr std::size_t kept_output = 1000;

  static constexpr std::chrono::milliseconds longest_unweighed{250};

  void weigh(Process& process) {
    next_weighing_ = Clock::now() + longest_unweighed;
    if (const std::optional<double> held = process.bytes_held_over(memory_limit_)) {
      end(process, describe_excess(*held, memory_limit_) + " while " + stage_.activity,
          Cause::error);
    }
  }

  [[noreturn]] void end(Process& process, const std::string& message, Cause cause) {
    process.finish();
    drain();
    fail(message, cause);
  }

  void enter(const Stage& stage) {
    stage_ = stage;
    deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                   std::chrono::duration<double>(stage.timeout + stage.grace));
  }

  bool read_once(int milliseconds) {
    if (poll(sources_.data(), sources_.size(), milliseconds) <= 0) {
      return false;
    }
    if (sources_[0].revents != 0 && !read_some(sources_[0].fd, frames_)) {
      sources_[0].fd = -1;
    }
    if (sources_[1].revents != 0 && !read_some(sources_[1].fd, output_)) {
      sources_[1].fd = -1;
    }
    output_.erase(0, output_.size() - std::min(output_.size(), kept_output));
    take_frames();
    return true;
  }

  void drain() {
    constexpr int most_reads = 64;  // a process that left the worker's group may still be writing
    for (int count = 0; count < most_reads && read_once(0); ++count) {
    }
  }

  void take_frames() {
    std::uint32_t length = 0;
    constexpr std::size_t heading = 1 + sizeof length;
    while (frames_.size() >= heading) {
      std::memcpy(&length, &frames_[1], sizeof length);
      if (frames_.size() - heading < length) {
        return;
      }
      const auto kind = static_cast<Frame>(frames_[0]);
      std::string body = frames_.substr(heading, length);
      frames_.erase(0, heading + length);
      if (kind == Frame::stage) {
        enter(Codec<Stage>::decode(body));
      } else if (kind == Frame::part) {
        on_part_(Codec<Visit>::decode(body));
      } else {
        answer_.emplace(kind, std::move(body));
      }
    }
  }

  [[noreturn]] void fail(const std::string& message, Cause cause) const {
    constexpr std::size_t longest_message = 4000;
    std::string reason = message.substr(0, longest_message);
    if (!trim(output_).empty()) {
      reason += fmt::format("; its output ends:\n{}", trim(output_));
    }
    throw WorkerFailure(printable(reason, true), cause);
  }

  std::array<pollfd, 2> sources_;
  double memory_limit_;
  const OnPart& on_part_;
  Clock::time_point next_weighing_ = Clock::now() + longest_unweighed;
  Stage stage_;
  Clock::time_point deadline_;
  std::string frames_;
  std::string output_;
  std::optional<std::pair<Frame, std::string>> answer_;
};

}  // namespace

std::string describe_excess(double bytes, double limit) {
  return fmt::format("out of memory: it held {:.0f} MB, over the memory_limit of {:.0f} MB",
                     bytes / 1e6, limit / 1e6);
}

Workers::Workers(std::filesystem::path program, std::optional<std::int64_t> cores)
    : program_(std::move(program)), cores_(cores), earlier_children_(child_processes()) {
  adopt_orphans();
}

Launch Workers::launch(std::string_view task, const PackDescriptors& packs) const {
  Launch result{.command = {program_.string(), std::string(task)},
                .descriptors = packs,
                .environment = variables_};
  // Libraries that start threads by themselves would take every core of a shared node.
  if (cores_ && std::getenv("OMP_NUM_THREADS") == nullptr) {
    result.environment["OMP_NUM_THREADS"] = std::to_string(*cores_);
  }
  // Google Benchmark reads these as it loads, and some of them would make it skip the timing.
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("BENCHMARK_")) {
      result.environment[std::string(*entry, std::strcspn(*entry, "="))] = std::nullopt;
    }
  }
  return result;
}

void Workers::become_worker(const VisitTask& task, const PackDescriptors& packs,
                            const std::vector<std::string>& tool) const {
  const Descriptor request = memory_file();
  write_all(request.get(), Codec<VisitTask>::encode(task));
  Launch worker = launch("foreground", packs);
  worker.descriptors[request_descriptor] = request.get();
  worker.command.insert(worker.command.begin(), tool.begin(), tool.end());
  become(worker);
}

std::string Workers::exchange(std::string_view task, const std::string& request, const Stage& start,
                              const PackDescriptors& packs, const OnPart& on_part) const {
  try {
    return exchange_once(task, request, start, packs, on_part);
  } catch (const WorkerFailure& failure) {
    // A task without arrays belongs to no case that could be resumed, and costs little.
    if (!packs.empty() || failure.cause() != Cause::killed) {
      throw;
    }
  }
  return exchange_once(task, request, start, packs, on_part);
}

std::string Workers::exchange_once(std::string_view task, const std::string& request,
                                   const Stage& start, const PackDescriptors& packs,
                                   const OnPart& on_part) const {
  const Descriptor request_file = memory_file();
  write_all(request_file.get(), request);
  Pipe frames;
  Pipe output;
  Launch worker = launch(task, packs);
  worker.descriptors.insert({{request_descriptor, request_file.get()},
                             {reply_descriptor, frames.writer.get()},
                             {STDOUT_FILENO, output.writer.get()},
                             {STDERR_FILENO, output.writer.get()}});
  Process process(worker);
  frames.writer = {};
  output.writer = {};
  try {
    std::string reply =
        Watch(frames.reader.get(), output.reader.get(), start, on_part).await_reply(process);
    kill_children(earlier_children_);
    return reply;
  } catch (const std::exception&) {
    process.finish();
    kill_children(earlier_children_);
    throw;
  }
}

}  // namespace twinbench::harness
