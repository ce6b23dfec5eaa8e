#include "worker/process/device/instruments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/cores.hpp"
#include "base/text.hpp"
#include "worker/process/plugin/runner.hpp"

namespace twinbench::harness {
namespace {

/// A case with the setting `threads` gets that many cores, whatever its runtime. OpenMP's threads
/// each keep to one of them.
void pin_threads(const std::vector<Argument>& settings, std::span<const int> cores) {
  const Argument* threads = find_by_name(settings, "threads");
  if (threads != nullptr && threads->kind == TWINBENCH_INTEGER) {
    const auto wanted = std::max<std::int64_t>(std::get<std::int64_t>(threads->value), 1);
    confine_to(cores.first(std::min<std::size_t>(wanted, cores.size())));
  }
  setenv("OMP_PROC_BIND", "true", 1);
  setenv("OMP_PLACES", "threads", 1);
}

bool has_cold_call(const Trial& trial) {
  return std::ranges::any_of(trial.calls, &TrialCall::cold);
}

}  // namespace

Instruments::Instruments(const VisitTask& task)
    : task_(task), on_gpu_(task.implementation.device == cuda_device) {
  if (task.conditions.pin_threads || task.conditions.cold_cache || has_cold_call(task.trial)) {
    cores_ = allowed_cores();
  }
  if (task.conditions.pin_threads) {
    pin_threads(task.settings, cores_);
  } else if (task.first_core) {
    move_to(static_cast<int>(*task.first_core));
  }
}

void Instruments::after_start() {
  if (has_cold_call(task_.trial)) {
    // A command's GPU context is in its own process, and a GPU may not allow a second one.
    flusher_.emplace(on_gpu_ && task_.implementation.command.empty(), cores_);
  }
  if (task_.mode != VisitMode::pilot && task_.mode != VisitMode::round &&
      task_.mode != VisitMode::pilot_and_round && task_.mode != VisitMode::screening) {
    return;
  }
  if (task_.conditions.cold_cache) {
    try {
      flusher_.emplace(on_gpu_, cores_);
    } catch (const std::runtime_error& error) {
      if (!on_gpu_ || task_.implementation.command.empty()) {
        throw;
      }
      throw Declined(
          fmt::format("`cache: cold` must open the GPU beside this command, which a GPU "
                      "in exclusive-process mode does not allow: {}",
                      error.what()));
    }
  }
  if (on_gpu_ && task_.gpu) {
    nvml_.emplace(task_.gpu->uuid);
  }
  if (nvml_ && task_.mode == VisitMode::pilot) {
    device_watch_.emplace(*nvml_);
  }
}

void Instruments::after_setup() {
  host_bytes_after_setup_ = own_peak_bytes();
}

std::optional<double> Instruments::meter(std::int64_t calls,
                                         const std::function<void()>& timed) const {
  // The counter moves up to 0.1 s late, so a shorter batch would be mostly that error.
  constexpr double shortest = 0.75;
  const double expected = static_cast<double>(calls) * task_.pace.compute_seconds;
  const std::optional<double> before =
      nvml_ && !flusher_ && expected >= shortest ? nvml_->joules() : std::nullopt;
  timed();
  const std::optional<double> after = before ? nvml_->joules() : std::nullopt;
  return after ? std::optional((*after - *before) / static_cast<double>(calls)) : std::nullopt;
}

void Instruments::add_flags(std::vector<Flag>& flags) const {
  if (!nvml_) {
    return;
  }
  const GpuState state = nvml_->activity();
  constexpr double least_share_of_clock = 0.75;  // nvbench's threshold
  if (!state.throttling.empty()) {
    flags.push_back({"throttled", "the GPU was throttled by " + state.throttling});
  } else if (state.clock_mhz &&
             static_cast<double>(*state.clock_mhz) < least_share_of_clock * task_.gpu->clock_mhz) {
    flags.push_back({"throttled", fmt::format("the GPU ran at {} of its {} MHz", *state.clock_mhz,
                                              task_.gpu->clock_mhz)});
  }
  // In a container NVML's process ids are not ours, so they are only counted.
  const std::int64_t ours = flusher_ && !task_.implementation.command.empty() ? 2 : 1;
  if (state.processes > ours) {
    flags.push_back({"busy_gpu", "another process had the GPU open"});
  }
}

const Cupti* Instruments::cupti(std::string& why_not) {
  if (!task_.implementation.command.empty()) {
    why_no_cupti_ = "a command that speaks the protocol works in a process that is not traced";
  } else if (!cupti_ && why_no_cupti_.empty()) {
    try {
      cupti_.emplace(task_.gpu.value_or(Gpu{}).cuda);
    } catch (const std::exception& error) {
      why_no_cupti_ = error.what();
    }
  }
  why_not = why_no_cupti_;
  return cupti_ ? &*cupti_ : nullptr;
}

void Instruments::before_teardown() {
  if (device_watch_) {
    device_bytes_ = device_watch_->finish();
  }
}

Memory Instruments::memory() const {
  if (!task_.implementation.command.empty()) {
    return {child_peak_bytes(), device_bytes_};
  }
  // The host's copy of the inputs is mapped here from after setup, and is not the case's.
  std::int64_t peak = own_peak_bytes();
  for (const ArrayLayout& input : task_.prepared.inputs) {
    peak -= static_cast<std::int64_t>(input.bytes());
  }
  const auto filler = static_cast<std::int64_t>(flusher_ ? flusher_->host_bytes() : 0);
  return {std::max(peak, host_bytes_after_setup_) - filler, device_bytes_};
}

}  // namespace twinbench::harness
