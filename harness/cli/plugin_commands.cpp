#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "plan/new_plugin.hpp"
#include "report/json/listing_json.hpp"
#include "report/text/run_text.hpp"
#include "slurm/allocation.hpp"

namespace twinbench::harness {

int new_plugin_command(CommandLine& line) {
  line.add_option("problem", "NAME", "write an implementation of this problem, not a new problem");
  line.add_option("model", "KIND", "write a model for particle_filter, cubature, pomdp or genetic");
  line.parse();
  const Bench bench = line.open_bench();
  const std::string name =
      write_new_plugin(line.operand(), {line.value("problem"), line.value("model")},
                       bench.catalog(), bench.installation());
  if (is_one_file(line.operand())) {
    const std::optional<std::string> problem = line.value("problem");
    print_message(
        fmt::format("Wrote the plugin '{0}'. To check it, and to time it:\n\n"
                    "  twinbench check-plugin {1}\n"
                    "  twinbench run study.yaml --plugin-path {1}\n\n"
                    "The least that study.yaml can say is this:\n\n"
                    "  studies: [{{problem: {2}}}]\n",
                    name, shell_word(line.operand()),
                    problem ? fmt::format("{}, implementations: [{}]", *problem, name) : name));
    return exit_ok;
  }
  print_message(
      fmt::format("Wrote the plugin '{0}'. To build, check and time it:\n\n"
                  "  cmake -S {1} -B {1}/build && cmake --build {1}/build\n"
                  "  twinbench check-plugin {1}/build\n"
                  "  twinbench run {1}/experiment.yaml --plugin-path {1}/build\n",
                  name, shell_word(line.operand())));
  return exit_ok;
}

int check_plugin_command(CommandLine& line) {
  line.add_option("set", "KEY=VALUE", "use this in place of a default, as `run` does");
  line.parse();
  std::vector<std::string> paths = line.values("plugin-path");
  paths.push_back(line.operand());
  const Bench bench(Installation::of_this_program(), paths, slurm_allocation());
  line.protect_plugins(bench);
  line.require_outputs();
  const std::vector<AuditResult> results = audit_plugins(bench, line.operand(), line.values("set"));
  line.answer([&](const Painter& paint) { return format_audit(results, paint); },
              [&] { return audit_to_json(results); });
  const auto count = [&](Status status) {
    return std::ranges::count(results, status, &AuditResult::status);
  };
  if (count(Status::skipped) == std::ssize(results)) {
    throw std::runtime_error("every case was skipped");
  }
  return count(Status::wrong) + count(Status::failed) > 0 ? exit_finding : exit_ok;
}

}  // namespace twinbench::harness
