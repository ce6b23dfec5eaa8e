#include "analysis/differences.hpp"

#include <fmt/format.h>

#include <map>

namespace twinbench::harness {
namespace {

/// By topic and name.
using Circumstances = std::map<std::pair<std::string, std::string>, std::string>;

void add_machine(const Machine& machine, Circumstances& all) {
  const Gpu gpu = machine.gpu.value_or(Gpu{});
  const std::map<std::string, std::string> facts{
      {"host", machine.host},
      {"system", machine.system},
      {"cpu", machine.cpu.model},
      {"threads", std::to_string(machine.cpu.threads)},
      {"instruction set", machine.cpu.instruction_set},
      {"governor", machine.cpu.governor},
      {"memory", fmt::format("{:.0f} GB", static_cast<double>(machine.memory_bytes) / 1e9)},
      {"gpu", gpu.name},
      {"gpu driver", gpu.driver}};
  for (const auto& [name, fact] : facts) {
    all.emplace(std::pair("machine", name), fact.empty() ? "none" : fact);
  }
}

Circumstances circumstances_of(const RunRecord& run) {
  const RunHeader& header = run.header;
  Circumstances all{
      {{"build", "twinbench"}, header.version},
      {{"build", "compiler"}, header.compiler},
      {{"build", "measuring method"}, std::to_string(header.method)},
      {{"build", "commit"},
       header.commit.empty() ? "none" : header.commit + (header.dirty ? " (dirty)" : "")}};
  for (const Machine& machine : header.machines) {
    add_machine(machine, all);
  }
  for (const CaseRecord& record : run.cases) {
    all[{"build", "revision of " + record.problem}] = std::to_string(record.revision);
    if (!record.library.empty()) {
      all[{"build", "library of " + record.implementation}] = record.library;
    }
    if (record.plugin < header.plugins.size()) {
      const PluginRecord& plugin = header.plugins[record.plugin];
      all[{"build", "plugin " + plugin.name}] =
          fmt::format("{}, hash {}", plugin.version, plugin.hash);
      all[{"build", "flags of " + plugin.name}] = plugin.build;
    }
  }
  for (const FileRecord& file : header.files) {
    all[{"file", file.path}] = "hash " + file.hash;
  }
  return all;
}

}  // namespace

std::vector<Difference> find_differences(const RunRecord& recorded, const RunRecord& now) {
  const Circumstances later = circumstances_of(now);
  std::vector<Difference> differences;
  for (const auto& [key, earlier] : circumstances_of(recorded)) {
    if (const auto found = later.find(key); found != later.end() && found->second != earlier) {
      differences.push_back({key.first, key.second, earlier, found->second});
    }
  }
  return differences;
}

}  // namespace twinbench::harness
