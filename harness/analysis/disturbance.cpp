#include "analysis/disturbance.hpp"

#include <algorithm>
#include <set>

namespace twinbench::harness {
namespace {

bool names_round(const Flag& flag, std::size_t round) {
  return std::ranges::count(flag.rounds, static_cast<std::int64_t>(round)) > 0;
}

}  // namespace

std::vector<std::string> flags_of_round(const CaseRecord& record, std::size_t round) {
  std::vector<std::string> kinds;
  for (const Flag& flag : record.flags) {
    if (flag.rounds.empty() || names_round(flag, round)) {
      kinds.push_back(flag.kind);
    }
  }
  return kinds;
}

bool is_disturbed(const CaseRecord& record, std::size_t round) {
  return std::ranges::any_of(record.flags,
                             [&](const Flag& flag) { return names_round(flag, round); });
}

std::vector<Flag> spoiling_flags(const CaseRecord& record) {
  const std::size_t rounds = record.seconds ? record.seconds->compute.rounds.size() : 0;
  std::set<std::int64_t> disturbed;
  std::vector<Flag> all;
  std::vector<Flag> sufficient;
  for (const Flag& flag : record.flags) {
    if (!flag.rounds.empty()) {
      disturbed.insert(flag.rounds.begin(), flag.rounds.end());
      all.push_back(flag);
      if (2 * flag.rounds.size() >= rounds) {
        sufficient.push_back(flag);
      }
    }
  }
  if (2 * disturbed.size() < rounds) {
    return {};
  }
  std::vector<Flag> found = sufficient.empty() ? all : sufficient;
  std::ranges::sort(found, {}, &Flag::kind);
  return found;
}

}  // namespace twinbench::harness
