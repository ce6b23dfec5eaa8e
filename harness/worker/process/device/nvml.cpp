#include "worker/process/device/nvml.hpp"

#include <array>

#include "base/text.hpp"
#include "worker/process/load_mode.hpp"

namespace twinbench::harness {
namespace {

// From nvml.h.
constexpr int nvml_insufficient_size = 7;
constexpr int nvml_multiprocessor_clock = 1;
constexpr int nvml_die_sensor = 0;

struct NvmlMemory {
  std::uint64_t total;
  std::uint64_t free;
  std::uint64_t used;
};

/// The other reasons for a lower clock, such as an idle GPU or a chosen clock, do no harm.
std::string describe_throttling(std::uint64_t reasons) {
  constexpr std::array<std::pair<std::uint64_t, const char*>, 4> known{
      {{0x4, "its power cap"},
       {0x20 | 0x40, "heat"},
       {0x80, "its power supply"},
       {0x8, "a hardware slowdown"}}};
  std::vector<std::string> causes;
  for (const auto& [bits, cause] : known) {
    if ((reasons & bits) != 0) {
      causes.emplace_back(cause);
    }
  }
  return join(causes, " and ");
}

}  // namespace

template <class... Arguments>
int Nvml::invoke(const char* function, Arguments... arguments) const {
  return library_.is_loaded() && library_.has(function)
             ? library_.get<int(Arguments...)>(function)(arguments...)
             : -1;
}

template <class Answer, class... Arguments>
std::optional<Answer> Nvml::ask(const char* function, Arguments... arguments) const {
  Answer answer{};
  return has_gpu() && invoke(function, gpu_, arguments..., &answer) == 0 ? std::optional(answer)
                                                                         : std::nullopt;
}

Nvml::Nvml(const std::string& uuid) : library_(load_system_library("libnvidia-ml.so.1")) {
  if (invoke("nvmlInit_v2") != 0 || invoke("nvmlDeviceGetHandleByUUID", uuid.c_str(), &gpu_) != 0) {
    gpu_ = nullptr;
  }
}

std::string Nvml::driver_release() const {
  std::array<char, 96> text{};
  invoke("nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size() - 1));
  return text.data();
}

GpuState Nvml::activity() const {
  GpuState state;
  std::optional<std::uint64_t> reasons =
      ask<std::uint64_t>("nvmlDeviceGetCurrentClocksEventReasons");
  if (!reasons) {  // its name in earlier drivers
    reasons = ask<std::uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons");
  }
  state.throttling = describe_throttling(reasons.value_or(0));
  state.clock_mhz = ask<unsigned>("nvmlDeviceGetClockInfo", nvml_multiprocessor_clock);
  // With no room for the list, it gives the length.
  unsigned count = 0;
  const int status = has_gpu() ? invoke("nvmlDeviceGetComputeRunningProcesses_v3", gpu_, &count,
                                        static_cast<void*>(nullptr))
                               : -1;
  if (status == 0 || status == nvml_insufficient_size) {
    state.processes = count;
  }
  return state;
}

GpuState Nvml::state() const {
  GpuState state = activity();
  state.celsius = ask<unsigned>("nvmlDeviceGetTemperature", nvml_die_sensor);
  state.link_width = ask<unsigned>("nvmlDeviceGetCurrPcieLinkWidth");
  state.full_link_width = ask<unsigned>("nvmlDeviceGetMaxPcieLinkWidth");
  const auto enabled = [](std::optional<unsigned> mode) {
    return mode ? std::optional(*mode != 0) : std::nullopt;
  };
  state.persistent = enabled(ask<unsigned>("nvmlDeviceGetPersistenceMode"));
  state.has_display = enabled(ask<unsigned>("nvmlDeviceGetDisplayActive"));
  unsigned current = 0;
  if (ask<unsigned>("nvmlDeviceGetMigMode", &current)) {
    state.partitioned = current != 0;
  }
  state.counts_energy = joules().has_value();
  return state;
}

std::optional<std::int64_t> Nvml::used_bytes() const {
  const std::optional<NvmlMemory> memory = ask<NvmlMemory>("nvmlDeviceGetMemoryInfo");
  return memory ? std::optional(static_cast<std::int64_t>(memory->used)) : std::nullopt;
}

std::optional<double> Nvml::joules() const {
  const auto millijoules = ask<std::uint64_t>("nvmlDeviceGetTotalEnergyConsumption");
  return millijoules ? std::optional(static_cast<double>(*millijoules) / 1e3) : std::nullopt;
}

}  // namespace twinbench::harness
