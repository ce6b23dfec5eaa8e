#include "measure/bench.hpp"

#include <fmt/format.h>

#include <sstream>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "machine/description.hpp"
#include "record/privacy.hpp"

namespace twinbench::harness {
namespace {

std::vector<std::filesystem::path> find_plugins(const Installation& installation,
                                                const std::vector<std::string>& given) {
  std::vector<std::string> paths{installation.plugins()};
  const char* variable = std::getenv("TWINBENCH_PLUGIN_PATH");
  std::istringstream entries(variable != nullptr ? variable : "");
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (!entry.empty()) {  // unlike in PATH, an empty entry is not the current folder
      paths.push_back(entry);
    }
  }
  for (const std::string& path : given) {
    if (!std::filesystem::exists(path)) {
      throw InputError(fmt::format("the plugin path {} does not exist", quote(path)));
    }
    paths.push_back(path);
  }
  std::vector<std::filesystem::path> files;
  for (const std::string& path : paths) {
    std::ranges::copy(plugin_files(path), std::back_inserter(files));
  }
  return files;
}

}  // namespace

Bench::Bench(const Installation& installation, const std::vector<std::string>& plugin_paths,
             const Allocation& allocation)
    : installation_(installation),
      allocation_(allocation),
      workers_(installation.worker(), allocation.cores),
      catalog_(load_catalog(find_plugins(installation, plugin_paths), workers_,
                            plugin_files(installation.plugins()))),
      machine_(describe_machine(allocation)),
      no_gpu_(allocation.no_gpu),
      lock_(std::make_shared<MachineLock>(!allocation.is_job)) {
  if (!no_gpu_.empty()) {
    return;
  }
  try {
    GpuProbe probe = workers_.perform(ProbeTask{}, {"looking for a GPU", ProbeTask::timeout});
    machine_.gpu = std::move(probe.gpu);
    no_gpu_ = std::move(probe.reason);
  } catch (const WorkerFailure& failure) {
    no_gpu_ = fmt::format("there is no usable GPU: the driver {}", failure.what());
  }
}

Machine Bench::recorded_machine() const {
  Machine machine = machine_;
  if (machine.gpu && !machine.gpu->uuid.empty()) {
    machine.gpu->uuid = anonymous_label("gpu", machine.gpu->uuid);
  }
  return machine;
}

Bench Bench::with_catalog(Catalog catalog) const {
  Bench other = *this;
  other.catalog_ = std::move(catalog);
  return other;
}

Plan Bench::plan(const Spec& spec, const std::vector<std::string>& only) const {
  return make_plan(spec, catalog_,
                   {only, machine_.cpu.threads, [&](const ResolveTask& task, double timeout) {
                      return workers_.perform(task, {"validating", timeout});
                    }});
}

std::string Bench::why_missing(const std::string& device) const {
  if (device == cuda_device) {
    return no_gpu_;
  }
  return device == cpu_device ? "" : "this twinbench does not know the device " + quote(device);
}

std::string Bench::why_unavailable(const Implementation& implementation) const {
  const std::string missing = why_missing(implementation.device);
  return missing.empty() ? implementation.unavailable : missing;
}

}  // namespace twinbench::harness
