#include "worker/process/plugin/conversation.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#include <csignal>
#include "base/installation.hpp"
#include "base/text.hpp"
#include "record/json_outline.hpp"
#include "worker/process/plugin/runner.hpp"
#include "worker/process/tasks.hpp"

namespace twinbench::harness {
namespace {

constexpr int protocol_version = 1;
constexpr const char* greeting_step = "its greeting";

Launch launch_of(const PluginCommand& command, const std::string& worker_task) {
  const Installation installation{command.installation};
  Launch launch{
      .command = command.words, .folder = command.plugin.parent_path(), .own_group = false};
  if (const char* python = std::getenv("TWINBENCH_PYTHON")) {
    std::ranges::replace(launch.command, std::string("python3"), std::string(python));
  }
  const char* earlier_path = std::getenv("PYTHONPATH");
  launch.environment = {
      {"PYTHONPATH", (installation.data() / "python").string() +
                         (earlier_path != nullptr ? std::string(":") + earlier_path : "")},
      {"PYTHONDONTWRITEBYTECODE", "1"},
      {"TWINBENCH_LIBRARY", installation.bindings()},
      {"TWINBENCH_WORKER", worker_task.empty()
                               ? std::nullopt
                               : std::optional(fmt::format("{} {}", getpid(), worker_task))}};
#ifdef TWINBENCH_SANITIZER_RUNTIME
  // An interpreter can load a sanitized library only if the sanitizer came first.
  launch.environment.insert({{"LD_PRELOAD", TWINBENCH_SANITIZER_RUNTIME},
                             {"ASAN_OPTIONS", "detect_leaks=0:handle_segv=0"}});
#endif
  return launch;
}

}  // namespace

Conversation::Conversation(const PluginCommand& command, const std::string& worker_task) {
  Launch launch = launch_of(command, worker_task);
  launch.descriptors = {{STDIN_FILENO, requests_.reader.get()},
                        {STDOUT_FILENO, replies_.writer.get()},
                        {STDERR_FILENO, STDERR_FILENO}};
  try {
    process_ = std::make_unique<Process>(launch);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) {
      throw Declined(fmt::format("its command {} is not installed", quote(launch.command[0])));
    }
    throw;
  }
  requests_.reader = {};
  replies_.writer = {};
  const Json greeting = listen(greeting_step, "declined");
  if (greeting.value("protocol", 0) != protocol_version) {
    throw std::runtime_error(fmt::format("its first line must give \"protocol\": {}, not {}",
                                         protocol_version, quote(json_line(greeting))));
  }
  if (!worker_task.empty() && greeting.value("takes_over", false)) {
    end_with_command();
  }
  library_ = greeting.value("library", "");
}

Json Conversation::ask(const Json& request, std::string_view also_allowed) {
  const std::string step = request.at("step");
  try {
    write_all(requests_.writer.get(), json_line(request) + '\n');
  } catch (const std::system_error&) {
    report_end(step);
  }
  return listen(step, also_allowed);
}

Json Conversation::listen(const std::string& step, std::string_view also_allowed) {
  const std::string line = read_line(step);
  Json reply = parse_json_or_null(line);
  if (!reply.is_object() || !reply["status"].is_string()) {
    if (is_nested_too_deep(line)) {
      throw std::runtime_error(
          fmt::format("in {} its reply is nested more than {} deep", step, deepest_json));
    }
    throw std::runtime_error(fmt::format(
        "in {} it printed {} to standard output, which is for replies; print to standard error",
        step, quote(line)));
  }
  const std::string status = reply["status"];
  if (status != "done" && status != also_allowed) {
    throw std::runtime_error(
        fmt::format("in {} it reported {}", step, reply.value("message", status)));
  }
  if (status == "declined") {
    throw Declined(reply.value("message", "it declined, and gave no reason"));
  }
  return reply;
}

int Conversation::close() {
  constexpr double patience = 5;
  requests_.writer = {};
  static_cast<void>(process_->ends_within(patience));
  return process_->finish();
}

std::string Conversation::read_line(const std::string& step) {
  // A problem's replies have its metrics, and a script's has its manifest.
  const std::size_t longest_line = step == "check" || step == "describe" ? 16 << 20 : 64 << 10;
  for (std::size_t seen = 0;
       unread_.find('\n', seen) == std::string::npos && unread_.size() < longest_line;) {
    seen = unread_.size();
    if (!read_some(replies_.reader.get(), unread_)) {
      report_end(step);
    }
  }
  const std::size_t end = std::min(unread_.find('\n'), longest_line);
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

void Conversation::report_end(const std::string& step) {
  const int status = close();
  constexpr int command_not_found = 127;  // what a shell or `env` exits with
  if (step == greeting_step && WIFEXITED(status) && WEXITSTATUS(status) == command_not_found) {
    throw Declined("its command needs a program that is not installed (exit code 127)");
  }
  throw WorkerFailure(fmt::format("its command {} in {}", describe_end(status), step),
                      was_killed(status) ? Cause::killed : Cause::error);
}

void Conversation::end_with_command() {
  process_->wait();
  const int status = process_->finish();
  if (WIFSIGNALED(status)) {
    std::signal(WTERMSIG(status), SIG_DFL);
    std::raise(WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

Json arguments_json(const std::vector<Argument>& arguments) {
  Json result = Json::object();
  for (const Argument& argument : arguments) {
    result[argument.name] = value_to_json(argument.value);
  }
  return result;
}

std::string perform(const ManifestTask& task) {
  Conversation script({task.command, task.plugin, task.installation});
  return json_line(script.ask({{"step", "describe"}}).at("manifest"));
}

}  // namespace twinbench::harness
