#include "machine/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "machine/gpu_fit.hpp"

namespace twinbench::harness {
namespace {

/// Whether the last -O of the C++ flags that a plugin recorded, if it recorded any, is a real one.
bool is_optimised(const std::string& build) {
  const std::string flags = build.substr(0, build.find("; CUDA:"));
  const std::size_t last = flags.rfind(" -O");
  return !flags.starts_with("C++: ") ||
         (last != std::string::npos && flags[last + 3] != '0' && flags[last + 3] != 'g');
}

std::vector<Diagnosis> unfit_plugins(const Catalog& catalog, const Gpu& gpu) {
  std::map<std::string, std::vector<std::string>> names;  // by the reason
  for (const Plugin& plugin : catalog.plugins) {
    if (const std::string reason = why_unfit(plugin.build, gpu);
        !reason.empty() &&
        std::ranges::count(plugin.implementations, cuda_device, &Implementation::device) > 0) {
      names[reason].push_back(plugin.name);
    }
  }
  std::vector<Diagnosis> found;
  found.reserve(names.size());
  for (const auto& [reason, plugins] : names) {
    found.push_back({"gpu", Concern::warning,
                     fmt::format("{} cannot be used by {}, whose GPU cases are skipped", gpu.name,
                                 join(plugins, ", ")),
                     reason});
  }
  return found;
}

}  // namespace

std::vector<Diagnosis> diagnose_gpu(const GpuProbe& probe, const Catalog& catalog) {
  if (!probe.gpu) {
    return {{"gpu", Concern::note, probe.reason,
             "only the CPU's cases will run; `nvidia-smi` shows whether a driver sees a GPU"}};
  }
  std::vector<Diagnosis> found{
      {"gpu", Concern::ok,
       fmt::format("{}, driver {}, CUDA {}", probe.gpu->name, probe.gpu->driver, probe.gpu->cuda)}};
  if (const std::vector<Diagnosis> unfit = unfit_plugins(catalog, *probe.gpu); !unfit.empty()) {
    found = unfit;
  }
  if (!probe.state) {
    found.push_back({"nvml", Concern::warning,
                     "NVML does not answer, so throttling and other users go unflagged, and there "
                     "are no figures of energy or GPU memory",
                     "install libnvidia-ml.so.1 of the same driver; a container needs the "
                     "capability `utility`"});
    return found;
  }
  const GpuState& state = *probe.state;
  const auto add_if = [&](bool holds, Diagnosis diagnosis) {
    if (holds) {
      found.push_back(std::move(diagnosis));
    }
  };
  constexpr std::int64_t hot = 80;
  add_if(state.processes > 0,
         {"gpu_users", Concern::warning,
          fmt::format("other processes have the GPU open: {}", state.processes.value_or(0)),
          "`nvidia-smi` names them; stop them, or choose another GPU with CUDA_VISIBLE_DEVICES"});
  add_if(!state.throttling.empty(),
         {"gpu_throttled", Concern::warning, "it is throttled by " + state.throttling,
          "let it cool, and see `nvidia-smi -q -d PERFORMANCE,POWER`"});
  add_if(state.celsius >= hot,
         {"gpu_heat", Concern::warning,
          fmt::format("it is at {} °C before any work", state.celsius.value_or(0)), "let it cool"});
  add_if(state.has_display == true,
         {"gpu_display", Concern::warning, "it drives a display, which interrupts kernels",
          "measure from a text console, or on another GPU"});
  add_if(state.partitioned == true,
         {"gpu_partition", Concern::warning, "it is partitioned, so a case gets only a part of it",
          "say so beside the results, or ask for a whole GPU"});
  add_if(state.persistent == false,
         {"gpu_persistence", Concern::note,
          "the driver starts afresh for each round, which is not timed but is slow",
          "run nvidia-persistenced"});
  add_if(state.link_width && state.link_width < state.full_link_width,
         {"gpu_link", Concern::note,
          fmt::format("its link has {} of {} lanes now, which slows transfers if it stays so",
                      state.link_width.value_or(0), state.full_link_width.value_or(0)),
          "compare the limit `transfer` with the link's rating, and check the slot"});
  add_if(!state.counts_energy, {"gpu_energy", Concern::note, "it does not count energy"});
  return found;
}

std::vector<Diagnosis> diagnose_plugins(const Catalog& catalog, bool has_gpu) {
  std::vector<Diagnosis> found;
  found.reserve(catalog.unusable.size());
  for (const auto& [file, message] : catalog.unusable) {
    found.push_back(
        {"plugins", Concern::warning, "cannot use " + message, "rebuild it or remove it"});
  }
  for (const Plugin& plugin : catalog.plugins) {
    if (!is_optimised(plugin.build) || plugin.build.find("-fsanitize") != std::string::npos) {
      found.push_back({"plugins", Concern::warning,
                       plugin.name + " was built without optimisation, or with a sanitizer",
                       "build it with -DCMAKE_BUILD_TYPE=Release"});
    }
    const auto lacks_cuda = [](const Implementation& one) {
      return one.device == cuda_device && !one.unavailable.empty();
    };
    if (has_gpu && !plugin.problems.empty() &&
        std::ranges::any_of(plugin.implementations, lacks_cuda)) {
      found.push_back({"plugins", Concern::warning, plugin.name + " was built without its GPU side",
                       "put in PATH an nvcc that knows this GPU, and build again in a new folder"});
    }
  }
  if (found.empty()) {
    found.push_back(
        {"plugins", Concern::ok, count_of(catalog.plugins.size(), "plugin") + " loaded"});
  }
  return found;
}

std::vector<Diagnosis> diagnose_machine(const Workers& workers, const Catalog& catalog,
                                        const std::string& no_gpu) {
  constexpr double seconds_watched = 0.5;
  const CpuWatch watch;
  pause_for(seconds_watched);
  std::vector<Diagnosis> found = diagnose_host("/", watch.load());

  const GpuProbe probe = no_gpu.empty() ? workers.perform(ProbeTask{.wants_state = true},
                                                          {"asking the GPU", ProbeTask::timeout})
                                        : GpuProbe{std::nullopt, no_gpu};
  std::ranges::move(diagnose_gpu(probe, catalog), std::back_inserter(found));
  std::ranges::move(diagnose_plugins(catalog, probe.gpu.has_value()), std::back_inserter(found));
  return found;
}

}  // namespace twinbench::harness
