// A catalog for planning without plugins: the problem `p`, with a parameter of every kind, and its
// implementations `a` and `b`.
#pragma once

#include "plan/catalog.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::tests {

inline harness::Catalog small_catalog() {
  harness::Plugin plugin;
  harness::Problem& problem = plugin.problems.emplace_back();
  problem.name = "p";
  problem.resolves = true;
  problem.parameters = {
      {.name = "size", .kind = TWINBENCH_INTEGER, .default_value = std::int64_t{5}, .minimum = 1},
      {.name = "rate", .kind = TWINBENCH_REAL},
      {.name = "derived", .kind = TWINBENCH_INTEGER},
      {.name = "mode", .kind = TWINBENCH_CHOICE, .choices = {"fast", "exact"}},
      {.name = "label", .kind = TWINBENCH_TEXT},
      {.name = "flag", .kind = TWINBENCH_BOOL},
      {.name = "data", .kind = TWINBENCH_FILE},
      {.name = "weights", .kind = TWINBENCH_VECTOR}};
  plugin.implementations.resize(2);
  plugin.implementations[0].problem = plugin.implementations[1].problem = "p";
  plugin.implementations[0].name = "a";
  plugin.implementations[1].name = "b";
  plugin.implementations[1].settings = {{.name = "threads", .kind = TWINBENCH_INTEGER}};
  harness::Catalog catalog;
  catalog.add(plugin);
  return catalog;
}

/// The `resolve` step of `p`.
inline std::vector<harness::Resolution> derive_nine(const harness::ResolveTask& task,
                                                    double /*timeout*/) {
  return {task.points.size(), harness::Resolution{{{"derived", std::int64_t{9}}}, "", ""}};
}

}  // namespace twinbench::tests
