#include "bindings/hosted_runner.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include "base/text.hpp"

namespace twinbench::harness {

std::int32_t HostedRunner::take_step(std::int32_t step, std::uint64_t seed,
                                     std::int32_t also_allowed) {
  said_.clear();
  const std::int32_t status = step_(this, step, seed);
  if (status != TWINBENCH_DONE && status != also_allowed) {
    throw std::runtime_error(said_);
  }
  wait();
  return status;
}

std::optional<HeldArray> HostedRunner::array_at(std::int32_t group, std::size_t index) const {
  const Prepared& prepared = task().prepared;
  if (group == TWINBENCH_INPUTS && index < inputs().size()) {
    return HeldArray{device_inputs_ ? inputs()[index].on_device() : inputs()[index].on_host(),
                     device_inputs_, inputs()[index].memory(device_inputs_)};
  }
  const std::vector<ArrayLayout>& layouts =
      group == TWINBENCH_INPUTS ? prepared.inputs : prepared.outputs;
  return index < layouts.size() ? std::optional(HeldArray{{layouts[index]}}) : std::nullopt;
}

void HostedRunner::put(const std::string& name, Offer offer) {
  const std::vector<ArrayLayout>& wanted = task().prepared.outputs;
  if (find_by_name(wanted, name) == nullptr) {
    throw std::invalid_argument(fmt::format("run returned {}, but the problem's outputs are {}",
                                            quote(name), join(names_of(wanted), ", ")));
  }
  if (!std::holds_alternative<StridedArray>(offer)) {
    throw std::invalid_argument(fmt::format("the output '{}' is not an array of numbers", name));
  }
  StridedArray& array = given_[name] = std::get<StridedArray>(std::move(offer));
  for (const Buffer& input : inputs()) {
    const std::span<std::byte> bytes =
        (device_inputs_ ? input.on_device() : input.on_host()).bytes();
    const bool inside = array.data >= bytes.data() && array.data < bytes.data() + bytes.size();
    rearranged_input_ = inside && !array.is_plain() ? name : rearranged_input_;
  }
}

Values HostedRunner::setup() {
  if (take_step(TWINBENCH_STEP_SETUP, 0, TWINBENCH_DECLINED) == TWINBENCH_DECLINED) {
    throw Declined(said_);
  }
  return {};
}

void HostedRunner::allocate() {
  allocate_inputs();
  wait();
}

void HostedRunner::upload(std::uint64_t seed) {
  if (device_inputs_) {
    std::ranges::for_each(inputs(), &Buffer::upload);
    wait();  // the language has streams of its own
  }
  take_step(TWINBENCH_STEP_TAKE, seed);
}

void HostedRunner::call(Phase phase, std::int64_t calls, std::uint64_t seed) {
  for (std::int64_t count = 0; count < calls; ++count) {
    if (phase == Phase::total && !inputs().empty()) {
      upload(seed);
    }
    const bool converged =
        take_step(TWINBENCH_STEP_RUN, seed, TWINBENCH_UNCONVERGED) == TWINBENCH_DONE;
    shortfall_ = converged ? std::nullopt : std::optional(said_);
    downloaded_ = false;
    if (phase == Phase::total) {
      download();
    }
  }
}

void HostedRunner::download() {
  given_.clear();
  take_step(TWINBENCH_STEP_GIVE);
  for (auto& [name, array] : given_) {
    if (!array.on_device) {
      continue;
    }
    if (driver() == nullptr) {
      throw std::runtime_error(
          fmt::format("the output '{}' is on the GPU, so its device must be cuda", name));
    }
    const std::span<std::byte> extent = array.extent();
    Staging& staging = staging_[name];
    if (staging.bytes < extent.size()) {
      staging = {task().conditions.pageable ? allocate_pages(extent.size())
                                            : driver()->allocate_pinned(extent.size()),
                 extent.size()};
    }
    driver()->download({staging.memory.get(), extent.size()}, extent.data());
    array.data = staging.memory.get() + (array.data - extent.data());
    array.on_device = false;
  }
  wait();
  downloaded_ = true;
}

Outputs HostedRunner::outputs() {
  if (!downloaded_) {
    download();
  }
  Outputs result{{}, !shortfall_, shortfall_.value_or("")};
  converted_.clear();
  for (const ArrayLayout& capacity : task().prepared.outputs) {
    const Item& declared = *find_by_name(task().prepared.declared_outputs, capacity.name);
    if (!given_.contains(capacity.name)) {
      if (!declared.optional) {
        throw std::runtime_error(fmt::format("it gave no output '{}'", capacity.name));
      }
      continue;
    }
    StridedArray& array = given_.at(capacity.name);
    array.fit_to(capacity.shape);
    require_fit({capacity.name, capacity.type, array.layout.shape}, capacity,
                declared.variable_length);
    result.arrays.push_back(converted_.emplace_back(held_copy(array, capacity.type)).view);
  }
  return result;
}

std::string HostedRunner::inspect(std::uint64_t seed) {
  take_step(TWINBENCH_STEP_INSPECT, seed);
  if (said_.empty() && !rearranged_input_.empty()) {
    return fmt::format(
        "its output '{}' is a view of an input, so it leaves the work of arranging it to twinbench",
        rearranged_input_);
  }
  return printable(said_);
}

std::vector<Check> HostedRunner::faults(const std::vector<ArrayView>& pristine_inputs) {
  return find_faults({}, pristine_inputs, device_inputs_);
}

void HostedRunner::teardown() {
  take_step(TWINBENCH_STEP_TEARDOWN);
}

}  // namespace twinbench::harness
