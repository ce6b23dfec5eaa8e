#include "record/run_parts.hpp"

#include <algorithm>
#include <set>

#include "record/run_json.hpp"

namespace twinbench::harness {

bool is_start_of(const RunRecord& part, const RunRecord& whole) {
  if (part.cases.size() > whole.cases.size() ||
      (part.header.complete &&
       (!whole.header.complete || part.cases.size() < whole.cases.size()))) {
    return false;
  }
  std::set<std::size_t> run_again;
  for (std::size_t place = 0; place < part.cases.size(); ++place) {
    if (part.cases[place].was_killed() && !whole.cases[place].was_killed()) {
      run_again.insert(part.cases[place].point);
    }
  }
  RunHeader grown = part.header;
  if (!part.header.complete || !run_again.empty()) {
    grown.complete = whole.header.complete;
    grown.machines = whole.header.machines;
  }
  const auto stayed = [&](const CaseRecord& before, const CaseRecord& after) {
    return run_again.contains(before.point) || case_to_json(before) == case_to_json(after);
  };
  return header_to_json(grown) == header_to_json(whole.header) &&
         std::equal(part.cases.begin(), part.cases.end(), whole.cases.begin(), stayed);
}

}  // namespace twinbench::harness
