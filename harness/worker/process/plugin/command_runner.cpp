// An implementation that is a command, spoken to in the protocol of docs/other-languages.md.
#include <twinbench/sdk/npy.hpp>

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "record/json.hpp"
#include "worker/process/plugin/runner.hpp"
#include "worker/process/stopwatch.hpp"

namespace twinbench::harness {
namespace {

constexpr int protocol_version = 1;

/// One line of JSON each way.
class Conversation {
 public:
  explicit Conversation(const VisitTask& task) {
    std::signal(SIGPIPE, [](int) {});  // so that writing to a dead command is an error
    const char* earlier_path = std::getenv("PYTHONPATH");
    const std::string python_path =
        task.python_path + (earlier_path != nullptr ? std::string(":") + earlier_path : "");
    try {
      process_ = std::make_unique<Process>(
          Launch{.command = task.implementation.command,
                 .descriptors = {{STDIN_FILENO, requests_.reader.get()},
                                 {STDOUT_FILENO, replies_.writer.get()},
                                 {STDERR_FILENO, STDERR_FILENO}},
                 .environment = {{"PYTHONPATH", python_path}, {"PYTHONDONTWRITEBYTECODE", "1"}},
                 .folder = std::filesystem::path(task.plugin).parent_path(),
                 .own_group = false});
    } catch (const std::system_error& error) {
      if (error.code() == std::errc::no_such_file_or_directory) {
        throw Declined(
            fmt::format("its command {} is not installed", quote(task.implementation.command[0])));
      }
      throw;
    }
    requests_.reader = {};
    replies_.writer = {};
  }

  /// Returns a reply whose status is "done" or `also_allowed`, and throws on any other.
  Json ask(const Json& request, std::string_view also_allowed = "done") {
    const std::string step = request.at("step");
    try {
      write_all(requests_.writer.get(),
                request.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
    } catch (const std::system_error&) {
      report_end(step);
    }
    return listen(step, also_allowed);
  }

  Json listen(const std::string& step, std::string_view also_allowed) {
    const std::string line = read_line(step);
    Json reply = Json::parse(line, nullptr, false);
    if (!reply.is_object() || !reply["status"].is_string()) {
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

  /// Lets the command end by itself, so that it can release its device, and gives its status.
  int close() {
    constexpr double patience = 5;
    requests_.writer = {};
    static_cast<void>(process_->ends_within(patience));
    return process_->finish();
  }

 private:
  std::string read_line(const std::string& step) {
    constexpr std::size_t longest_line = std::size_t{64} << 10;
    while (unread_.find('\n') == std::string::npos && unread_.size() < longest_line) {
      if (!read_some(replies_.reader.get(), unread_)) {
        report_end(step);
      }
    }
    const std::size_t end = std::min(unread_.find('\n'), longest_line);
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    return line;
  }

  [[noreturn]] void report_end(const std::string& step) {
    const int status = close();
    constexpr int command_not_found = 127;  // what a shell or `env` exits with
    if (step == "its greeting" && WIFEXITED(status) && WEXITSTATUS(status) == command_not_found) {
      throw Declined("its command needs a program that is not installed (exit code 127)");
    }
    throw WorkerFailure(fmt::format("its command {} in {}", describe_end(status), step),
                        was_killed(status) ? Cause::killed : Cause::error);
  }

  Pipe requests_;
  Pipe replies_;
  std::unique_ptr<Process> process_;
  std::string unread_;
};

Json arguments_json(const std::vector<Argument>& arguments) {
  Json result = Json::object();
  for (const Argument& argument : arguments) {
    result[argument.name] = value_to_json(argument.value);
  }
  return result;
}

Json shapes_json(const std::vector<ArrayLayout>& layouts) {
  Json result = Json::object();
  for (const ArrayLayout& layout : layouts) {
    result[layout.name] = {{"type", sdk::detail::element_type(layout.type).name},
                           {"shape", layout.shape}};
  }
  return result;
}

void require_fit(const ArrayLayout& given, const ArrayLayout& capacity, bool variable_length) {
  std::vector<std::int64_t> shape = given.shape;
  if (variable_length && !shape.empty() && !capacity.shape.empty()) {
    shape[0] = std::max(shape[0], capacity.shape[0]);
  }
  if (given.type != capacity.type || shape != capacity.shape) {
    throw std::runtime_error(fmt::format("the output '{}' has the wrong {}: it is {}, not {}",
                                         given.name, shape != capacity.shape ? "shape" : "type",
                                         given.describe(), capacity.describe()));
  }
}

class CommandRunner : public Runner {
 public:
  explicit CommandRunner(const VisitTask& task) : task_(task), command_(task) {
    const Json greeting = command_.listen("its greeting", "declined");
    if (greeting.value("protocol", 0) != protocol_version) {
      throw std::runtime_error(fmt::format("its first line must give \"protocol\": {}, not {}",
                                           protocol_version, quote(greeting.dump())));
    }
    library_ = greeting.value("library", "");
    scratch_ = task.scratch;
    if (scratch_.empty()) {
      scratch_ = own_scratch_.emplace().path();
    }
  }

  [[nodiscard]] std::string library() const override { return library_; }

  void start() override {
    command_.ask({{"step", "start"}, {"device", task_.implementation.device}}, "declined");
  }

  Values setup() override {
    command_.ask({{"step", "setup"},
                  {"problem", task_.point.problem},
                  {"implementation", task_.implementation.name},
                  {"parameters", arguments_json(task_.point.parameters)},
                  {"settings", arguments_json(task_.settings)},
                  {"inputs", shapes_json(task_.prepared.inputs)},
                  {"outputs", shapes_json(task_.prepared.outputs)}},
                 "declined");
    return {};
  }

  void allocate() override {}

  void load(const std::vector<ArrayView>& inputs) override {
    for (const ArrayView& input : inputs) {
      sdk::write_npy(file_of(input.layout), input.layout.type, input.layout.shape, input.bytes());
    }
    command_.ask({{"step", "load"}, {"files", files_json(task_.prepared.inputs)}});
  }

  void upload(std::uint64_t /*seed*/) override { command_.ask({{"step", "upload"}}); }

  [[nodiscard]] bool transfers() const override {
    return task_.implementation.device != cpu_device;
  }

  double batch_overhead() override {
    constexpr std::size_t round_trips = 5;
    std::vector<double> seconds(round_trips);
    for (double& round_trip : seconds) {
      round_trip = time_once([&] { call(Phase::compute, 0, task_.point.seed); });
    }
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  }

  /// Each `save` writes new files, so there is nothing to poison.
  void poison(std::byte /*pattern*/) override {}

  void call(Phase phase, std::int64_t calls, std::uint64_t seed) override {
    last_run_ = command_.ask(
        {{"step", "run"}, {"seed", seed}, {"calls", calls}, {"transfers", phase == Phase::total}},
        "unconverged");
  }

  std::string inspect(std::uint64_t seed) override {
    const Json request{
        {"step", "run"}, {"seed", seed}, {"calls", 0}, {"transfers", false}, {"inspect", true}};
    return printable(command_.ask(request, "unconverged").value("fault", ""));
  }

  Outputs outputs() override {
    command_.ask({{"step", "save"}, {"files", files_json(task_.prepared.outputs)}});
    Outputs result{{}, last_run_["status"] == "done", last_run_.value("message", "")};
    saved_.clear();
    for (const ArrayLayout& capacity : task_.prepared.outputs) {
      const Item& declared = *find_by_name(task_.prepared.declared_outputs, capacity.name);
      if (!std::filesystem::exists(file_of(capacity))) {
        if (!declared.optional) {
          throw std::runtime_error(fmt::format("it gave no output '{}'", capacity.name));
        }
        continue;
      }
      sdk::NpyArray& array = saved_.emplace_back(sdk::read_npy(file_of(capacity), capacity.type));
      std::filesystem::remove(file_of(capacity));
      result.arrays.push_back({{capacity.name, array.type, array.shape}, array.bytes.data()});
      require_fit(result.arrays.back().layout, capacity, declared.variable_length);
    }
    return result;
  }

  /// Its arrays are its own, out of this process's sight.
  std::vector<Check> faults(const std::vector<ArrayView>& /*pristine_inputs*/) override {
    return {};
  }

  void teardown() override {
    command_.ask({{"step", "teardown"}});
    command_.close();
  }

 private:
  [[nodiscard]] std::string file_of(const ArrayLayout& layout) const {
    return scratch_ / (layout.name + ".npy");
  }

  [[nodiscard]] Json files_json(const std::vector<ArrayLayout>& layouts) const {
    Json files = Json::object();
    for (const ArrayLayout& layout : layouts) {
      files[layout.name] = file_of(layout);
    }
    return files;
  }

  const VisitTask& task_;
  Conversation command_;
  std::optional<TemporaryFolder> own_scratch_;  // in the foreground, where there is no host
  std::filesystem::path scratch_;
  std::string library_;
  Json last_run_;
  std::vector<sdk::NpyArray> saved_;
};

}  // namespace

std::unique_ptr<Runner> command_runner(const VisitTask& task) {
  return std::make_unique<CommandRunner>(task);
}

}  // namespace twinbench::harness
