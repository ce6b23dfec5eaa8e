#include "measure/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace twinbench::harness {
namespace {

void settle_group(const std::string& standard, const std::vector<CaseRecord*>& members) {
  const bool standard_ran = std::ranges::count(members, standard, &CaseRecord::implementation) > 0;
  std::map<std::string, std::size_t> votes;
  for (const CaseRecord* member : members) {
    votes[member->digest] += !standard_ran || member->implementation == standard ? 1 : 0;
  }
  const auto by_votes = [&](const CaseRecord* member) { return votes[member->digest]; };
  const CaseRecord* winner = *std::ranges::max_element(members, {}, by_votes);
  const auto rival = std::ranges::find_if(members, [&](const CaseRecord* member) {
    return member->digest != winner->digest && by_votes(member) == by_votes(winner);
  });
  for (CaseRecord* member : members) {
    if (member->digest != winner->digest || rival != members.end()) {
      const CaseRecord* other = member->digest != winner->digest ? winner : *rival;
      convict(*member, {"same_bits", 1, 0, "its bits differ from those of " + other->name});
    }
  }
}

}  // namespace

std::string claimed_standard(const Implementation& start,
                             const std::map<std::string, std::string>& claims) {
  std::string name = start.same_bits_as;
  std::string least = name;
  for (std::size_t hops = 0; hops <= 2 * claims.size(); ++hops) {
    const auto next = claims.find(name);
    if (next == claims.end() || next->second.empty()) {
      return name;
    }
    name = next->second;
    least = hops <= claims.size() ? name : std::min(least, name);
  }
  return least;  // the claims go round in a circle, which its first name stands for
}

std::string explain(const Check& check) {
  if (check.limit == 0 && !check.detail.empty()) {
    return fmt::format("{}: {}", check.name, check.detail);
  }
  return fmt::format("{} is {:.3g}, over its limit of {:.3g}{}", check.name, check.value,
                     check.limit, check.detail.empty() ? "" : " (" + check.detail + ")");
}

void convict(CaseRecord& record, const Check& fault) {
  const auto same = [&](const Check& check) {
    return check.name == fault.name && check.detail == fault.detail && !check.passed();
  };
  if (record.status == Status::failed || std::ranges::any_of(record.checks, same)) {
    return;
  }
  record.checks.push_back(fault);
  record.reason = (record.status == Status::wrong ? record.reason + "; " : "") + explain(fault);
  record.status = Status::wrong;
}

void require_same_bits(std::span<const PlannedCase> planned, std::span<CaseRecord> records) {
  std::map<std::string, std::string> claims;
  for (const PlannedCase& one : planned) {
    claims[one.implementation->name] = one.implementation->same_bits_as;
  }
  std::map<std::string, std::vector<CaseRecord*>> groups;
  for (const bool claimants : {true, false}) {
    for (std::size_t index = 0; index < planned.size(); ++index) {
      const Implementation& implementation = *planned[index].implementation;
      const Status status = records[index].status;
      if (status == Status::wrong || status == Status::failed || status == Status::skipped ||
          claimants == implementation.same_bits_as.empty()) {
        continue;
      }
      if (claimants) {
        groups[claimed_standard(implementation, claims)].push_back(&records[index]);
      } else if (groups.contains(implementation.name)) {
        groups[implementation.name].push_back(&records[index]);
      }
    }
  }
  for (const auto& [standard, members] : groups) {
    settle_group(standard, members);
  }
}

}  // namespace twinbench::harness
