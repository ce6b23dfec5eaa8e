// What on a machine would spoil a measurement.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "machine/cpu_watch.hpp"
#include "plan/catalog.hpp"
#include "record/record.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

enum class Concern : std::uint8_t {
  ok,
  note,     ///< worth knowing when reading results
  warning,  ///< it would spoil them
};

struct Diagnosis {
  std::string name;
  Concern concern = Concern::ok;
  std::string finding;
  std::string remedy{};
};

/// Reads /proc and /sys under `root`, and the environment.
std::vector<Diagnosis> diagnose_host(const std::filesystem::path& root, const CpuWatch::Load& load);

std::vector<Diagnosis> diagnose_gpu(const GpuProbe& probe, const Catalog& catalog);

std::vector<Diagnosis> diagnose_plugins(const Catalog& catalog, bool has_gpu);

/// All of the above for this machine. `no_gpu` says why it has no GPU, and is empty if it has one.
std::vector<Diagnosis> diagnose_machine(const Workers& workers, const Catalog& catalog,
                                        const std::string& no_gpu);

}  // namespace twinbench::harness
