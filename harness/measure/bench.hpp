// What running anything needs: the plugins, the workers and the machine.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/installation.hpp"
#include "machine/lock.hpp"
#include "machine/quotas.hpp"
#include "plan/catalog.hpp"
#include "plan/plan.hpp"
#include "record/record.hpp"
#include "worker/host/workers.hpp"

namespace twinbench::harness {

class Bench {
 public:
  /// Loads the installed plugins, those in TWINBENCH_PLUGIN_PATH and those in `plugin_paths`.
  /// Throws `InputError` if one of `plugin_paths` does not exist or compile, or if this machine has
  /// GPUs but not the one numbered `gpu`.
  Bench(const Installation& installation, const std::vector<std::string>& plugin_paths,
        const Allocation& allocation, std::optional<std::int64_t> gpu = {});

  [[nodiscard]] const Installation& installation() const { return installation_; }
  [[nodiscard]] const Allocation& allocation() const { return allocation_; }
  [[nodiscard]] const Workers& workers() const { return workers_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Machine& machine() const { return machine_; }

  /// The machine as a record has it, without the GPU's serial number.
  [[nodiscard]] Machine recorded_machine() const;

  /// The same workers and machine, with other plugins.
  [[nodiscard]] Bench with_catalog(Catalog catalog) const;

  [[nodiscard]] MachineLock& lock() const { return *lock_; }

  [[nodiscard]] Plan plan(const Spec& spec, const std::vector<std::string>& only = {}) const;

  /// The plugins at other paths.
  [[nodiscard]] Catalog load_plugins(const std::vector<std::filesystem::path>& files) const;

  /// What a worker loads for a case. Throws `WorkerFailure` if its constants do not compile.
  [[nodiscard]] std::string library_of(const PlannedCase& planned) const;

  /// Compiles side by side what `library_of` will need for these cases.
  void compile_ahead(const std::vector<const PlannedCase*>& cases) const;

  /// Why this machine cannot use a device, or run an implementation; empty if it can.
  [[nodiscard]] std::string why_missing(const std::string& device) const;
  /// To an implementation, a GPU that its plugin was not built for is missing too.
  [[nodiscard]] std::string why_missing_for(const Implementation& implementation) const;
  [[nodiscard]] std::string why_unavailable(const Implementation& implementation) const;

 private:
  void find_gpu();
  void use_catalog(Catalog catalog);
  void choose_gpu(std::int64_t number);

  Installation installation_;
  Allocation allocation_;
  Workers workers_;
  Catalog catalog_;
  std::vector<std::string> unfit_;  // for each plugin, why it cannot use the GPU
  Machine machine_;
  std::string no_gpu_;
  std::shared_ptr<MachineLock> lock_;
  std::shared_ptr<PluginCache> cache_;
};

/// The settings of a case that are compiled in, and are off their defaults.
Values constants_of(const PlannedCase& planned);

}  // namespace twinbench::harness
