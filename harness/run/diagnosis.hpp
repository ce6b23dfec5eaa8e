// What on a machine would spoil a measurement.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/record.hpp"
#include "plan/catalog.hpp"
#include "run/cpu_watch.hpp"
#include "worker/messages.hpp"

namespace twinbench::harness {

enum class Concern : std::uint8_t {
  ok,
  note,     ///< worth knowing when reading results
  warning,  ///< it would spoil them
};

struct Symptom {
  std::string name;
  Concern concern = Concern::ok;
  std::string finding;
  std::string remedy{};
};

/// Reads /proc and /sys under `root`, and the environment.
std::vector<Symptom> diagnose_host(const std::filesystem::path& root, const CpuWatch::Load& load);

std::vector<Symptom> diagnose_gpu(const GpuProbe& probe);

std::vector<Symptom> diagnose_plugins(const Catalog& catalog, bool has_gpu);

}  // namespace twinbench::harness
