#include "worker/process/plugin/library_case.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include "base/text.hpp"
#include "worker/process/plugin/abi_reading.hpp"
#include "worker/process/plugin/loaded_plugin.hpp"
#include "worker/process/plugin/runner.hpp"

namespace twinbench::harness {

std::vector<ArrayView> without_data(const std::vector<ArrayLayout>& layouts) {
  std::vector<ArrayView> result(layouts.size());
  std::ranges::transform(layouts, result.begin(),
                         [](const ArrayLayout& layout) { return ArrayView{layout}; });
  return result;
}

LibraryCase::LibraryCase(const VisitTask& task)
    : task_(task), steps_(LoadedPlugin(task.plugin).steps_of(task.implementation, task.settings)) {}

void LibraryCase::describe_case(PluginCall& step) const {
  step.call.settings = step.list(task_.settings);
  step.call.stream = stream_;
}

void LibraryCase::offer_setup(PluginCall& step, Values& resolved) {
  describe_case(step);
  step.call.inputs = step.list(without_data(task_.prepared.inputs));
  step.call.outputs = step.list(without_data(task_.prepared.outputs));
  step.handlers.set_value = [&](const TwinbenchValue& given) {
    const Parameter* setting = find_by_name(task_.implementation.settings, read_text(given.name));
    if (setting == nullptr) {
      throw std::invalid_argument("there is no setting " + quote(read_text(given.name)));
    }
    resolved[setting->name] = read_abi_value(given, setting->kind, setting->name);
  };
  step.handlers.omit_output = [&](const std::string& name) {
    const Item* declared = find_by_name(task_.prepared.declared_outputs, name);
    if (declared != nullptr && !declared->optional) {
      throw std::invalid_argument(quote(name) + " is not optional");
    }
    std::erase_if(capacities_, [&](const ArrayLayout& one) { return one.name == name; });
  };
}

Values LibraryCase::setup(void* stream) {
  stream_ = stream;
  capacities_ = task_.prepared.outputs;
  Values resolved;
  if (steps_.setup != nullptr) {
    PluginCall step("setup", steps_.context, task_.point.parameters);
    offer_setup(step, resolved);
    const std::int32_t status = steps_.setup(&step.call, &state_);
    step.finish(status, TWINBENCH_DECLINED);
    if (status == TWINBENCH_DECLINED) {
      throw Declined(step.message.empty() ? "it declined, and gave no reason" : step.message);
    }
  }
  is_set_up_ = true;
  return resolved;
}

bool LibraryCase::update(const std::vector<std::string>& changed) {
  if (steps_.update == nullptr) {
    return steps_.setup == nullptr;
  }
  Values resolved;
  PluginCall step("update", steps_.context, task_.point.parameters);
  offer_setup(step, resolved);
  std::vector<const char*> names(changed.size() + 1);
  std::ranges::transform(changed, names.begin(), &std::string::c_str);
  step.call.changed = names.data();
  return steps_.update(&step.call, state_) == TWINBENCH_DONE && step.misuse.empty();
}

void LibraryCase::bind(const Arrays& on_device, const Arrays& on_host) {
  const auto open = [&](std::optional<PluginCall>& step, const char* name) -> PluginCall& {
    describe_case(step.emplace(name, steps_.context, task_.point.parameters));
    step->call.inputs = step->list(on_device.inputs);
    step->call.outputs = step->list(on_device.outputs);
    return *step;
  };
  open(run_, "run").handlers.set_length = std::bind_front(&LibraryCase::set_length, this);
  if (steps_.upload != nullptr) {
    PluginCall& step = open(upload_, "upload");
    step.call.host_inputs = step.list(on_host.inputs);
  }
  if (steps_.download != nullptr) {
    PluginCall& step = open(download_, "download");
    step.call.host_outputs = step.list(on_host.outputs);
    step.handlers.set_length = run_->handlers.set_length;
  }
  filled_ = capacities_;
}

void LibraryCase::run(std::uint64_t seed) {
  if (std::exchange(shortened_, false)) {
    filled_ = capacities_;
  }
  run_->call.seed = seed;
  outcome_ = steps_.run(&run_->call, state_);
  run_->finish(outcome_, TWINBENCH_UNCONVERGED);
}

void LibraryCase::upload(std::uint64_t seed) {
  upload_->call.seed = seed;
  upload_->finish(steps_.upload(&upload_->call, state_));
}

void LibraryCase::download(std::uint64_t seed) {
  download_->call.seed = seed;
  download_->finish(steps_.download(&download_->call, state_));
}

void LibraryCase::teardown() {
  if (std::exchange(is_set_up_, false) && steps_.teardown != nullptr) {
    steps_.teardown(state_);
  }
}

void LibraryCase::set_length(const std::string& name, std::int64_t length) {
  ArrayLayout* filled = find_by_name(filled_, name);
  if (filled == nullptr || filled->shape.empty() ||
      !find_by_name(task_.prepared.declared_outputs, name)->variable_length) {
    throw std::invalid_argument(quote(name) + " is not an output of variable length");
  }
  if (length < 0 || length > find_by_name(capacities_, name)->shape[0]) {
    throw std::invalid_argument(fmt::format("{} has no room for {}", quote(name), length));
  }
  filled->shape[0] = length;
  shortened_ = true;
}

}  // namespace twinbench::harness
