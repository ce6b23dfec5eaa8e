// An implementation in a shared library, on the worker's own arrays.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "worker/process/plugin/buffered_runner.hpp"
#include "worker/process/plugin/library_case.hpp"

namespace twinbench::harness {
namespace {

std::vector<ArrayView> views(const std::vector<Buffer>& buffers,
                             ArrayView (Buffer::*side)() const) {
  std::vector<ArrayView> result(buffers.size());
  std::ranges::transform(buffers, result.begin(), side);
  return result;
}

class LibraryRunner : public BufferedRunner {
 public:
  explicit LibraryRunner(const VisitTask& task) : BufferedRunner(task), case_(task) {}

  Values setup() override {
    Values resolved = case_.setup(driver() != nullptr ? driver()->stream() : nullptr);
    wait();
    return resolved;
  }

  void allocate() override {
    allocate_inputs();
    if (!std::ranges::equal(case_.outputs(), outputs_, {}, {}, &Buffer::layout)) {
      outputs_.clear();
      for (const ArrayLayout& layout : case_.outputs()) {
        outputs_.push_back(make_buffer(layout));
      }
    }
    case_.bind({views(inputs(), &Buffer::on_device), views(outputs_, &Buffer::on_device)},
               {views(inputs(), &Buffer::on_host), views(outputs_, &Buffer::on_host)});
    wait();
  }

  void upload(std::uint64_t seed) override {
    transfer_seed_ = seed;
    queue_upload();
    wait();
  }

  [[nodiscard]] bool transfers() const override { return driver() != nullptr || own_transfers(); }

  [[nodiscard]] bool own_transfers() const override {
    return case_.steps().upload != nullptr || case_.steps().download != nullptr;
  }

  [[nodiscard]] bool sees_transfers() const override { return own_transfers(); }

  void poison(std::byte pattern) override {
    for (const Buffer& output : outputs_) {
      output.fill_device(pattern);
      if (driver() != nullptr && case_.steps().download != nullptr) {
        std::ranges::fill(output.on_host().bytes(), pattern);
      }
    }
    wait();
  }

  void call(Phase phase, std::int64_t calls, std::uint64_t seed) override {
    for (std::int64_t count = 0; count < calls; ++count) {
      if (phase == Phase::total) {
        queue_upload();
      }
      case_.run(seed);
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
    Outputs result{{}, case_.converged(), case_.message()};
    for (std::size_t index = 0; index < outputs_.size(); ++index) {
      result.arrays.push_back({case_.filled()[index], outputs_[index].on_host().data});
    }
    return result;
  }

  [[nodiscard]] std::vector<std::byte> sample_outputs() const override {
    constexpr std::size_t places = 64;
    std::vector<std::byte> sample;
    for (const Buffer& output :
         std::span(outputs_).first(driver() != nullptr ? 0 : outputs_.size())) {
      const std::span<const std::byte> bytes = output.on_host().bytes();
      // The stride is odd, so that it does not meet the same byte of every element.
      const std::size_t stride = bytes.size() / places | 1;
      for (std::size_t from_end = 0; from_end < bytes.size(); from_end += stride) {
        sample.push_back(bytes[bytes.size() - 1 - from_end]);
      }
    }
    return sample;
  }

  /// After an implementation's own upload, the device's copy is that implementation's business.
  std::vector<Check> faults(const std::vector<ArrayView>& pristine_inputs) override {
    return find_faults(outputs_, pristine_inputs, case_.steps().upload == nullptr);
  }

  void teardown() override {
    case_.teardown();
    wait();
  }

 private:
  void queue_upload() {
    if (case_.steps().upload != nullptr) {
      case_.upload(transfer_seed_);
    } else {
      std::ranges::for_each(inputs(), &Buffer::upload);
    }
  }

  void download() {
    if (case_.steps().download != nullptr) {
      case_.download(transfer_seed_);
    } else {
      for (std::size_t index = 0; index < outputs_.size(); ++index) {
        outputs_[index].download(case_.filled()[index].bytes());
      }
    }
    wait();
  }

  LibraryCase case_;
  std::vector<Buffer> outputs_;
  std::uint64_t transfer_seed_ = 0;
  bool downloaded_ = false;
};

}  // namespace

std::unique_ptr<Runner> library_runner(const VisitTask& task) {
  return std::make_unique<LibraryRunner>(task);
}

}  // namespace twinbench::harness
