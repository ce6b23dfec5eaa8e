#include "report/distinct_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace twinbench::harness {

std::vector<std::string> distinct_names(const RunRecord& run) {
  const bool with_seed = has_several_seeds(run);
  std::map<std::string, int> uses;
  std::vector<std::string> names;
  names.reserve(run.cases.size());
  for (const CaseRecord& record : run.cases) {
    std::string name = record.name;
    name += record.conditions.empty() ? "" : '/' + format_values(record.conditions);
    name += with_seed ? fmt::format("/seed={}", record.seed) : "";
    const int use = ++uses[name];
    names.push_back(use > 1 ? fmt::format("{}/{}", name, use) : name);
  }
  return names;
}

bool has_several_seeds(const RunRecord& run) {
  return std::ranges::adjacent_find(run.cases, std::not_equal_to(), &CaseRecord::seed) !=
         run.cases.end();
}

}  // namespace twinbench::harness
