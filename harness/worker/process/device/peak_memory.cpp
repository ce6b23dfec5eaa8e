#include "worker/process/device/peak_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <chrono>

#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

constexpr std::int64_t kibibyte = 1024;

std::int64_t peak_resident_bytes(int whose) {
  rusage usage{};
  getrusage(whose, &usage);
  return usage.ru_maxrss * kibibyte;
}

}  // namespace

std::int64_t own_peak_bytes() {
  // getrusage would count what the host held when it started this process.
  constexpr std::string_view key = "VmHWM:";
  const std::string status = read_system_file("/proc/self/status");
  const std::size_t found = status.find(key);
  return found != std::string::npos
             ? leading_number<std::int64_t>(&status[found + key.size()]) * kibibyte
             : peak_resident_bytes(RUSAGE_SELF);
}

std::int64_t child_peak_bytes() {
  return peak_resident_bytes(RUSAGE_CHILDREN);
}

DeviceMemoryWatch::DeviceMemoryWatch(const Nvml& nvml)
    : nvml_(nvml),
      at_start_(nvml.used_bytes()),
      peak_(at_start_.value_or(0)),
      thread_([this](const std::stop_token& stop) {
        while (at_start_ && !stop.stop_requested()) {
          look();
          std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
      }) {}

void DeviceMemoryWatch::look() {
  peak_ = std::max(peak_, nvml_.used_bytes().value_or(0));
}

std::optional<std::int64_t> DeviceMemoryWatch::finish() {
  thread_ = {};
  look();
  return at_start_ ? std::optional(peak_ - *at_start_) : std::nullopt;
}

}  // namespace twinbench::harness
