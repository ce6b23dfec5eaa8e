#include "bindings/caller.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <twinbench/sdk/element_types.hpp>

#include "base/text.hpp"
#include "bindings/hosted_runner.hpp"
#include "worker/process/plugin/library_case.hpp"

namespace twinbench::harness {
namespace {

/// An error in a teardown has no one left to tell.
void quietly(const std::function<void()>& action) noexcept {
  try {
    action();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  }
}

/// Lets a library work on the caller's own arrays wherever they suit it.
class DirectCaller : public Caller {
 public:
  DirectCaller(const VisitTask& task, std::unique_ptr<LibraryCase> loaded)
      : task_(task),
        case_(std::move(loaded)),
        on_gpu_(task.implementation.device == cuda_device),
        copies_(task.prepared.inputs.size()) {
    case_->setup(on_gpu_ ? shared_driver().stream() : nullptr);
    pools_.resize(outputs().size());
    bind();
  }

  DirectCaller(const DirectCaller&) = delete;
  DirectCaller& operator=(const DirectCaller&) = delete;

  ~DirectCaller() override {
    quietly([&] {
      enter_device();
      case_->teardown();
    });
  }

  bool update(const std::vector<std::string>& changed) override {
    enter_device();
    const bool updated = case_->update(changed) && outputs().size() == pools_.size();
    bind();
    return updated;
  }

  [[nodiscard]] const std::vector<ArrayLayout>& outputs() const override {
    return case_->outputs();
  }

  CallResult call(std::uint64_t seed, const std::vector<CallInput>& inputs,
                  Destination destination) override {
    const CudaDriver* driver = enter_device();
    const bool stays = on_gpu_ && destination.on_device;
    if (driver != nullptr && (stays || std::ranges::any_of(inputs, [](const CallInput& one) {
                                return one.array.on_device;
                              }))) {
      driver->wait();  // the caller's streams may be writing an input, or reading an earlier result
    }
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      case_->point_input(index, place_input(index, inputs[index]));
    }
    CallResult result;
    for (std::size_t index = 0; index < pools_.size(); ++index) {
      std::byte* target = destination.target(index);
      result.arrays.push_back(target != nullptr && !on_gpu_ && is_aligned(target, outputs()[index])
                                  ? HeldArray{{outputs()[index], target}}
                                  : spare_output(index));
      case_->point_output(index, result.arrays.back().view.data);
    }
    case_->run(seed);
    if (driver != nullptr && !stays) {
      driver->wait();  // it may have used other streams
    }
    for (std::size_t index = 0; index < pools_.size(); ++index) {
      result.arrays[index].view.layout = case_->filled()[index];
      if (!stays) {
        deliver(result.arrays[index], destination.target(index), driver);
      }
    }
    if (driver != nullptr) {
      driver->wait();
    }
    result.shortfall = case_->converged() ? std::nullopt : std::optional(case_->message());
    return result;
  }

 private:
  struct InputCopy {
    HeldArray array;
    std::uint64_t version = 0;
  };

  const CudaDriver* enter_device() const {  // NOLINT(modernize-use-nodiscard)
    return on_gpu_ ? &shared_driver() : nullptr;
  }

  void bind() { case_->bind({without_data(task_.prepared.inputs), without_data(outputs())}, {}); }

  [[nodiscard]] bool is_aligned(const std::byte* data, const ArrayLayout& layout) const {
    const bool any = !on_gpu_ && (case_->steps().flags & TWINBENCH_ANY_ALIGNMENT) != 0;
    return reinterpret_cast<std::uintptr_t>(data) %
               (any ? sdk::detail::element_type(layout.type).bytes : array_alignment) ==
           0;
  }

  std::byte* place_input(std::size_t index, const CallInput& input) {
    const ArrayLayout& wanted = task_.prepared.inputs[index];
    const StridedArray& array = input.array;
    const bool is_ready = array.layout.type == wanted.type && array.is_plain();
    if (is_ready && array.on_device == on_gpu_ && is_aligned(array.data, wanted)) {
      return array.data;
    }
    InputCopy& copy = copies_[index];
    if (!copy.array.owner) {
      copy.array = allocate_held(wanted, on_gpu_);
    }
    if (input.version == 0 || std::exchange(copy.version, 0) != input.version) {
      if (!on_gpu_) {
        copy_to_host(array, StridedArray::in_row_order(copy.array.view));
      } else if (is_ready && !array.on_device) {
        shared_driver().upload(copy.array.view.data, array.extent());
      } else {
        copy.array = held_copy(array, wanted.type, true);
      }
    }
    copy.version = input.version;
    return copy.array.view.data;
  }

  /// Memory that no earlier result still uses. Allocating on the GPU costs more than many a call.
  HeldArray spare_output(std::size_t index) {
    constexpr std::size_t most_kept = 4;
    std::vector<HeldArray>& pool = pools_[index];
    const auto free =
        std::ranges::find(pool, 1, [](const HeldArray& one) { return one.owner.use_count(); });
    if (free != pool.end()) {
      return *free;
    }
    if (pool.size() == most_kept) {
      pool.erase(pool.begin());
    }
    return pool.emplace_back(allocate_held(outputs()[index], on_gpu_));
  }

  static void deliver(HeldArray& array, std::byte* target, const CudaDriver* driver) {
    if (target == array.view.data || (target == nullptr && driver == nullptr)) {
      return;
    }
    HeldArray delivered = target != nullptr ? HeldArray{{array.view.layout, target}}
                                            : allocate_held(array.view.layout, false);
    if (driver != nullptr) {
      driver->download(delivered.view.bytes(), array.view.data);
    } else {
      std::ranges::copy(array.view.bytes(), delivered.view.data);
    }
    array = std::move(delivered);
  }

  const VisitTask& task_;
  std::unique_ptr<LibraryCase> case_;
  bool on_gpu_;
  std::vector<InputCopy> copies_;
  std::vector<std::vector<HeldArray>> pools_;
};

/// For any other implementation. Its arrays are copied to and from the runner's own.
class CopyingCaller : public Caller {
 public:
  CopyingCaller(const VisitTask& task, std::unique_ptr<Runner> runner)
      : task_(task), runner_(std::move(runner)) {
    runner_->start();
    runner_->setup();
    runner_->allocate();
  }

  CopyingCaller(const CopyingCaller&) = delete;
  CopyingCaller& operator=(const CopyingCaller&) = delete;

  ~CopyingCaller() override {
    quietly([&] {
      enter_device();
      runner_->teardown();
    });
  }

  [[nodiscard]] const std::vector<ArrayLayout>& outputs() const override {
    return task_.prepared.outputs;
  }

  CallResult call(std::uint64_t seed, const std::vector<CallInput>& inputs,
                  Destination destination) override {
    enter_device();
    std::vector<HeldArray> copies;
    std::vector<ArrayView> views;
    views.reserve(inputs.size());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      views.push_back(
          copies.emplace_back(held_copy(inputs[index].array, task_.prepared.inputs[index].type))
              .view);
    }
    runner_->load(views);
    runner_->upload(seed);
    runner_->call(Phase::compute, 1, seed);
    const Outputs given = runner_->outputs();
    CallResult result{{}, given.converged ? std::nullopt : std::optional(given.message)};
    for (const ArrayView& array : given.arrays) {
      std::byte* target =
          destination.target(find_by_name(outputs(), array.layout.name) - outputs().data());
      if (target == nullptr) {
        result.arrays.push_back(held_copy(StridedArray::in_row_order(array), array.layout.type,
                                          destination.on_device && is_on_gpu()));
        continue;
      }
      std::ranges::copy(array.bytes(), target);
      result.arrays.push_back({{array.layout, target}});
    }
    return result;
  }

 private:
  [[nodiscard]] bool is_on_gpu() const { return task_.implementation.device == cuda_device; }

  void enter_device() const {
    if (is_on_gpu()) {
      shared_driver();
    }
  }

  const VisitTask& task_;
  std::unique_ptr<Runner> runner_;
};

}  // namespace

std::unique_ptr<Caller> make_caller(const VisitTask& task, TwinbenchStep python_step) {
  if (python_step != nullptr && !script_of(task).empty()) {
    return std::make_unique<CopyingCaller>(task,
                                           std::make_unique<HostedRunner>(task, python_step, ""));
  }
  if (!task.implementation.command.empty()) {
    return std::make_unique<CopyingCaller>(task, command_runner(task));
  }
  auto loaded = std::make_unique<LibraryCase>(task);
  if (loaded->steps().upload != nullptr || loaded->steps().download != nullptr) {
    return std::make_unique<CopyingCaller>(task, library_runner(task));
  }
  return std::make_unique<DirectCaller>(task, std::move(loaded));
}

}  // namespace twinbench::harness
