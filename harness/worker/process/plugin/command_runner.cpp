// An implementation that is a command, spoken to in the protocol of docs/protocol.md.
#include <twinbench/sdk/npy.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "record/json.hpp"
#include "worker/process/plugin/conversation.hpp"
#include "worker/process/plugin/runner.hpp"
#include "worker/process/stopwatch.hpp"

namespace twinbench::harness {
namespace {

Json shapes_json(const std::vector<ArrayLayout>& layouts) {
  Json result = Json::object();
  for (const ArrayLayout& layout : layouts) {
    result[layout.name] = {{"type", sdk::detail::element_type(layout.type).name},
                           {"shape", layout.shape}};
  }
  return result;
}

class CommandRunner : public Runner {
 public:
  CommandRunner(const VisitTask& task, const std::string& worker_task)
      : task_(task),
        command_({task.implementation.command, task.plugin, task.installation}, worker_task) {
    scratch_ = task.scratch;
    if (scratch_.empty()) {
      scratch_ = own_scratch_.emplace().path();
    }
  }

  [[nodiscard]] std::string library() const override { return command_.library(); }

  [[nodiscard]] bool sets_up_again() const override { return false; }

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
  Json last_run_;
  std::vector<sdk::NpyArray> saved_;
};

}  // namespace

std::unique_ptr<Runner> command_runner(const VisitTask& task, const std::string& worker_task) {
  return std::make_unique<CommandRunner>(task, worker_task);
}

}  // namespace twinbench::harness
