#include "report/html/provenance_html.hpp"

#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "report/html/elements.hpp"
#include "report/quantities.hpp"

namespace twinbench::harness {
namespace {

using Facts = std::vector<std::pair<std::string, std::string>>;

std::string list_facts(const Facts& facts) {
  std::string html;
  for (const auto& [name, value] : facts) {
    html += value.empty() ? "" : html_text("dt", name) + html_text("dd", value);
  }
  return html_around("dl", html);
}

Facts machine_facts(const Machine& machine) {
  const Cpu& cpu = machine.cpu;
  Facts facts{
      {"Label", machine.host},
      {"System", machine.system},
      {"CPU", fmt::format("{}; {}, {}, {:.0f} MHz", cpu.model, count_of(cpu.threads, "thread"),
                          cpu.instruction_set, cpu.clock_mhz)},
      {"Governor", cpu.governor},
      {"Memory", format_bytes(machine.memory_bytes)}};
  if (const std::optional<Gpu>& gpu = machine.gpu) {
    facts.emplace_back("GPU",
                       fmt::format("{}; compute capability {}, {} multiprocessors, {}, {:.0f} MHz",
                                   gpu->name, gpu->compute_capability, gpu->multiprocessors,
                                   format_bytes(gpu->memory_bytes), gpu->clock_mhz));
    facts.emplace_back("Driver", fmt::format("{} (CUDA {})", gpu->driver, gpu->cuda));
  }
  return facts;
}

/// Those that gave an implementation, and what implementations in other languages ran on.
Facts plugin_facts(const RunRecord& run) {
  std::set<std::size_t> used;
  std::set<std::pair<std::string, std::string>> libraries;
  for (const CaseRecord& record : run.cases) {
    used.insert(record.plugin);
    libraries.emplace(record.implementation, record.library);
  }
  Facts facts;
  for (const std::size_t index : used) {
    if (index < run.header.plugins.size()) {
      const PluginRecord& plugin = run.header.plugins[index];
      facts.emplace_back(plugin.name + ' ' + plugin.version,
                         fmt::format("{}\nhash {}\n{}", plugin.path, plugin.hash, plugin.build));
    }
  }
  facts.insert(facts.end(), libraries.begin(), libraries.end());
  return facts;
}

}  // namespace

std::string provenance_html(const RunRecord& run) {
  const RunHeader& header = run.header;
  std::string html = list_facts(
      {{"Run", header.id},
       {"Started", header.started},
       {"Reproduces", header.reproduces},
       {"Commit", header.commit + (header.dirty ? " (with changes that were not committed)" : "")},
       {"Program", fmt::format("twinbench {}, built by {}; method {}", header.version,
                               header.compiler, header.method)},
       {"Spec", header.spec_path},
       {"--set", join(header.overrides, "\n")},
       {"--only", join(header.only, "\n")}});
  for (const Machine& machine : header.machines) {
    html += html_text("h3", "Machine") + list_facts(machine_facts(machine));
  }
  html += html_text("h3", "Plugins") + list_facts(plugin_facts(run));
  Facts files;
  for (const FileRecord& file : header.files) {
    files.emplace_back(file.path, "hash " + file.hash);
  }
  html += files.empty() ? "" : html_text("h3", "Input files") + list_facts(files);
  return html + html_text("h3", "Spec") + html_text("pre", header.spec);
}

}  // namespace twinbench::harness
