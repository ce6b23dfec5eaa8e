#include "measure/bench.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "machine/description.hpp"
#include "machine/gpu_fit.hpp"
#include "record/privacy.hpp"

namespace twinbench::harness {
namespace {

std::vector<std::filesystem::path> find_plugins(const Installation& installation,
                                                const std::vector<std::string>& given) {
  std::vector<std::string> paths;
  const char* variable = std::getenv("TWINBENCH_PLUGIN_PATH");
  boost::split(paths, variable != nullptr ? variable : "", boost::is_any_of(":"));
  std::erase(paths, "");  // unlike in PATH, an empty entry is not the current folder
  paths.insert(paths.begin(), installation.plugins());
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
             const Allocation& allocation, std::optional<std::int64_t> gpu)
    : installation_(installation),
      allocation_(allocation),
      workers_(installation.worker(), allocation.cores),
      machine_(describe_machine(allocation)),
      no_gpu_(allocation.no_gpu),
      lock_(std::make_shared<MachineLock>(!allocation.is_job)) {
  if (no_gpu_.empty()) {
    find_gpu();
  }
  if (gpu && machine_.gpu) {
    choose_gpu(*gpu);
  }
  cache_ = std::make_shared<PluginCache>(installation, machine_.cpu.model,
                                         machine_.gpu ? machine_.gpu->compute_capability : "",
                                         machine_.cpu.threads);
  use_catalog(load_catalog(find_plugins(installation, plugin_paths), workers_, *cache_,
                           plugin_files(installation.plugins())));
}

void Bench::use_catalog(Catalog catalog) {
  catalog_ = std::move(catalog);
  unfit_.clear();
  for (const Plugin& plugin : catalog_.plugins) {
    unfit_.push_back(machine_.gpu ? why_unfit(plugin.build, *machine_.gpu) : "");
  }
}

/// Workers see only that GPU, so every library in them takes it, in any language.
void Bench::choose_gpu(std::int64_t number) {
  std::string name = std::to_string(number);
  if (const char* granted = std::getenv("CUDA_VISIBLE_DEVICES")) {
    std::vector<std::string> names;
    boost::split(names, granted, boost::is_any_of(","));
    name = number < std::ssize(names) ? names[number] : "";
  } else {
    workers_.set_variable("CUDA_DEVICE_ORDER", "PCI_BUS_ID");  // the order of nvidia-smi
  }
  workers_.set_variable("CUDA_VISIBLE_DEVICES", name);
  machine_.gpu.reset();
  find_gpu();
  if (!machine_.gpu) {
    throw InputError(fmt::format(
        "measure.gpu is {}, but this process can use no GPU with that number; they count from 0, "
        "within CUDA_VISIBLE_DEVICES if that is set",
        number));
  }
}

void Bench::find_gpu() {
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
  other.use_catalog(std::move(catalog));
  return other;
}

Catalog Bench::load_plugins(const std::vector<std::filesystem::path>& files) const {
  return load_catalog(files, workers_, *cache_);
}

Values constants_of(const PlannedCase& planned) {
  return constants_among(planned.settings, *planned.implementation);
}

std::string Bench::library_of(const PlannedCase& planned) const {
  const Plugin& plugin = catalog_.plugins[planned.implementation->plugin];
  const Values constants = constants_of(planned);
  if (constants.empty() || plugin.sources.empty()) {
    return plugin.library;
  }
  try {
    const BuiltPlugin& built = cache_->get(plugin.path, constants);
    for (const auto& [path, hash] : plugin.sources) {
      if (built.sources.contains(path) && built.sources.at(path) != hash) {
        throw WorkerFailure(path + " has changed since the run began");
      }
    }
    return built.library;
  } catch (const InputError& error) {
    throw WorkerFailure(error.what());
  }
}

void Bench::compile_ahead(const std::vector<const PlannedCase*>& cases) const {
  std::set<std::pair<std::string, Values>> wanted;
  for (const PlannedCase* planned : cases) {
    const Plugin& plugin = catalog_.plugins[planned->implementation->plugin];
    if (Values constants = constants_of(*planned); !constants.empty() && !plugin.sources.empty()) {
      wanted.emplace(plugin.path, std::move(constants));
    }
  }
  const std::vector builds(wanted.begin(), wanted.end());
  in_parallel(builds.size(), cache_->jobs(), [&](std::size_t index) {
    try {
      cache_->get(builds[index].first, builds[index].second);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): `library_of` reports it
    }
  });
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

std::string Bench::why_missing_for(const Implementation& implementation) const {
  return implementation.device == cuda_device && machine_.gpu ? unfit_.at(implementation.plugin)
                                                              : why_missing(implementation.device);
}

std::string Bench::why_unavailable(const Implementation& implementation) const {
  const std::string missing = why_missing_for(implementation);
  return missing.empty() ? implementation.unavailable : missing;
}

}  // namespace twinbench::harness
