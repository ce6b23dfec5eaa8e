// An implementation in a shared library.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "worker/process/plugin/abi_reading.hpp"
#include "worker/process/plugin/buffer.hpp"
#include "worker/process/plugin/loaded_plugin.hpp"
#include "worker/process/plugin/plugin_call.hpp"
#include "worker/process/plugin/runner.hpp"

namespace twinbench::harness {
namespace {

std::vector<ArrayView> views(const std::vector<Buffer>& buffers,
                             ArrayView (Buffer::*side)() const) {
  std::vector<ArrayView> result(buffers.size());
  std::ranges::transform(buffers, result.begin(), side);
  return result;
}

std::vector<ArrayView> without_data(const std::vector<ArrayLayout>& layouts) {
  std::vector<ArrayView> result(layouts.size());
  std::ranges::transform(layouts, result.begin(),
                         [](const ArrayLayout& layout) { return ArrayView{layout}; });
  return result;
}

class LibraryRunner : public Runner {
 public:
  explicit LibraryRunner(const VisitTask& task)
      : task_(task),
        steps_(LoadedPlugin(task.plugin).steps_of(task.implementation, task.settings)),
        run_("run", steps_.context, task.point.parameters),
        upload_("upload", steps_.context, task.point.parameters),
        download_("download", steps_.context, task.point.parameters) {}

  void start() override {
    if (task_.implementation.device == cuda_device) {
      driver_ = std::make_unique<CudaDriver>();
      driver_->start();
    }
  }

  Values setup() override {
    Values resolved;
    omitted_.clear();
    if (steps_.setup == nullptr) {
      is_set_up_ = true;
      return resolved;
    }
    PluginCall step("setup", steps_.context, task_.point.parameters);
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
      omitted_.push_back(name);
    };
    const std::int32_t status = steps_.setup(&step.call, &state_);
    step.finish(status, TWINBENCH_DECLINED);
    if (status == TWINBENCH_DECLINED) {
      throw Declined(step.message.empty() ? "it declined, and gave no reason" : step.message);
    }
    is_set_up_ = true;
    wait();
    return resolved;
  }

  void allocate() override {
    // A fence would hide from a sanitizer the very overrun that it is run to locate.
    const bool fenced = task_.mode != VisitMode::profile;
    for (const ArrayLayout& layout : std::span(task_.prepared.inputs).subspan(inputs_.size())) {
      inputs_.emplace_back(layout, driver_.get(), fenced, task_.conditions.pageable);
    }
    filled_ = task_.prepared.outputs;
    std::erase_if(filled_, [&](const ArrayLayout& one) {
      return std::ranges::count(omitted_, one.name) > 0;
    });
    if (!std::ranges::equal(filled_, outputs_, {}, {}, &Buffer::layout)) {
      outputs_.clear();
      for (const ArrayLayout& layout : filled_) {
        outputs_.emplace_back(layout, driver_.get(), fenced, task_.conditions.pageable);
      }
    }
    for (PluginCall* step : {&run_, &upload_, &download_}) {
      step->message.clear();
      step->misuse.clear();
      describe_case(*step);
      step->call.inputs = step->list(views(inputs_, &Buffer::on_device));
      step->call.outputs = step->list(views(outputs_, &Buffer::on_device));
    }
    upload_.call.host_inputs = upload_.list(views(inputs_, &Buffer::on_host));
    download_.call.host_outputs = download_.list(views(outputs_, &Buffer::on_host));
    run_.handlers.set_length = download_.handlers.set_length =
        [this](const std::string& name, std::int64_t length) { set_length(name, length); };
    wait();
  }

  void load(const std::vector<ArrayView>& inputs) override {
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      std::memcpy(inputs_[index].on_host().data, inputs[index].data, inputs[index].layout.bytes());
    }
  }

  void upload(std::uint64_t seed) override {
    upload_.call.seed = download_.call.seed = seed;
    queue_upload();
    wait();
  }

  [[nodiscard]] bool transfers() const override { return driver_ || own_transfers(); }

  [[nodiscard]] bool own_transfers() const override {
    return steps_.upload != nullptr || steps_.download != nullptr;
  }

  void poison(std::byte pattern) override {
    for (const Buffer& output : outputs_) {
      output.fill_device(pattern);
      if (driver_ && steps_.download != nullptr) {
        std::ranges::fill(output.on_host().bytes(), pattern);
      }
    }
    wait();
  }

  void call(Phase phase, std::int64_t calls, std::uint64_t seed) override {
    run_.call.seed = seed;
    for (std::int64_t count = 0; count < calls; ++count) {
      if (shortened_) {
        restore_lengths();
      }
      if (phase == Phase::total) {
        queue_upload();
      }
      outcome_ = steps_.run(&run_.call, state_);
      run_.finish(outcome_, TWINBENCH_UNCONVERGED);
      wait();
      if (phase == Phase::total) {
        download();
      }
    }
    downloaded_ = phase == Phase::total;
  }

  Outputs outputs() override {
    if (!downloaded_) {
      download();
    }
    Outputs result{{}, outcome_ == TWINBENCH_DONE, run_.message};
    for (std::size_t index = 0; index < outputs_.size(); ++index) {
      result.arrays.push_back({filled_[index], outputs_[index].on_host().data});
    }
    return result;
  }

  [[nodiscard]] std::vector<std::byte> sample_outputs() const override {
    constexpr std::size_t places = 64;
    std::vector<std::byte> sample;
    for (const Buffer& output : std::span(outputs_).first(driver_ ? 0 : outputs_.size())) {
      const std::span<const std::byte> bytes = output.on_host().bytes();
      // The stride is odd, so that it does not meet the same byte of every element.
      const std::size_t stride = bytes.size() / places | 1;
      for (std::size_t from_end = 0; from_end < bytes.size(); from_end += stride) {
        sample.push_back(bytes[bytes.size() - 1 - from_end]);
      }
    }
    return sample;
  }

  std::vector<Check> faults(const std::vector<ArrayView>& pristine_inputs) override {
    std::vector<Check> found;
    for (const std::vector<Buffer>* buffers : {&inputs_, &outputs_}) {
      for (const Buffer& buffer : *buffers) {
        const std::size_t after = buffer.breaches_after();
        if (const std::size_t count = after + buffer.breaches_before(); count > 0) {
          const char* side = after > 0 ? "past the end" : "before the start";
          found.push_back({"bounds", static_cast<double>(count), 0,
                           fmt::format("it wrote {} of '{}'", side, buffer.layout().name)});
        }
      }
    }
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      if (was_changed(inputs_[index], pristine_inputs[index])) {
        found.push_back({"inputs_unchanged", 1, 0,
                         fmt::format("it changed the input '{}'", inputs_[index].layout().name)});
      }
    }
    return found;
  }

  void teardown() override {
    if (std::exchange(is_set_up_, false) && steps_.teardown != nullptr) {
      steps_.teardown(state_);
    }
    wait();
  }

 private:
  void wait() const {
    if (driver_) {
      driver_->wait();
    }
  }

  void describe_case(PluginCall& step) const {
    step.call.settings = step.list(task_.settings);
    step.call.stream = driver_ ? driver_->stream() : nullptr;
  }

  void queue_upload() {
    if (steps_.upload != nullptr) {
      upload_.finish(steps_.upload(&upload_.call, state_));
    } else {
      std::ranges::for_each(inputs_, &Buffer::upload);
    }
  }

  void download() {
    if (steps_.download != nullptr) {
      download_.finish(steps_.download(&download_.call, state_));
    } else {
      for (std::size_t index = 0; index < outputs_.size(); ++index) {
        outputs_[index].download(filled_[index].bytes());
      }
    }
    wait();
  }

  void set_length(const std::string& name, std::int64_t length) {
    ArrayLayout* filled = find_by_name(filled_, name);
    if (filled == nullptr || filled->shape.empty() ||
        !find_by_name(task_.prepared.declared_outputs, name)->variable_length) {
      throw std::invalid_argument(quote(name) + " is not an output of variable length");
    }
    if (length < 0 || length > find_by_name(task_.prepared.outputs, name)->shape[0]) {
      throw std::invalid_argument(fmt::format("{} has no room for {}", quote(name), length));
    }
    filled->shape[0] = length;
    shortened_ = true;
  }

  void restore_lengths() {
    for (std::size_t index = 0; index < outputs_.size(); ++index) {
      filled_[index].shape = outputs_[index].layout().shape;
    }
    shortened_ = false;
  }

  [[nodiscard]] bool was_changed(const Buffer& input, const ArrayView& pristine) const {
    const auto differs = [&] {
      return std::memcmp(input.on_host().data, pristine.data, pristine.layout.bytes()) != 0;
    };
    // After an implementation's own upload, the device's copy is that implementation's business.
    if (driver_ && steps_.upload == nullptr) {
      input.download(pristine.layout.bytes());
      wait();
    }
    return differs();
  }

  const VisitTask& task_;
  TwinbenchImplementation steps_;
  std::unique_ptr<CudaDriver> driver_;
  PluginCall run_;
  PluginCall upload_;
  PluginCall download_;
  std::vector<Buffer> inputs_;
  std::vector<Buffer> outputs_;
  std::vector<ArrayLayout> filled_;  // the part of each output that the last call filled
  std::vector<std::string> omitted_;
  void* state_ = nullptr;
  std::int32_t outcome_ = TWINBENCH_DONE;
  bool is_set_up_ = false;
  bool shortened_ = false;
  bool downloaded_ = false;
};

}  // namespace

std::unique_ptr<Runner> library_runner(const VisitTask& task) {
  return std::make_unique<LibraryRunner>(task);
}

}  // namespace twinbench::harness
