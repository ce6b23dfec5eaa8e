#include "measure/lookup.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>

namespace twinbench::harness {
namespace {

std::string usual_implementation(const Catalog& catalog, const Problem& problem) {
  const std::vector<const Implementation*> all = catalog.implementations(problem.name);
  const bool has_cpu = std::ranges::count(all, cpu_device, &Implementation::name) > 0;
  if (has_cpu || all.empty()) {
    return cpu_device;
  }
  return problem.reference.empty() ? all.front()->name : problem.reference;
}

}  // namespace

Lookup look_up(const Bench& bench, const Inquiry& inquiry) {
  const Catalog& catalog = bench.catalog();
  const Problem& problem = catalog.problem(inquiry.problem);
  const Implementation& implementation = catalog.implementation(
      problem.name, inquiry.implementation.empty() ? usual_implementation(catalog, problem)
                                                   : inquiry.implementation);
  if (const std::string reason = bench.why_unavailable(implementation); !reason.empty()) {
    throw std::runtime_error(
        fmt::format("cannot run {}/{}: {}", problem.name, implementation.name, reason));
  }
  return {.error = "",
          .problem = catalog.source_of(problem),
          .implementation = implementation,
          .plugin = bench.library_of({"", &implementation, inquiry.settings}),
          .threads = bench.machine().cpu.threads};
}

}  // namespace twinbench::harness
