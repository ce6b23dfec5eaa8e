#include "analysis/best_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/intervals.hpp"
#include "analysis/pooling.hpp"

namespace twinbench::harness {
namespace {

bool is_candidate(const CaseRecord& record) {
  return record.status == Status::passed && is_timed(record);
}

std::vector<Failures> failures_among(std::span<const CaseRecord> cases) {
  std::vector<Failures> found;
  for (const Status status :
       {Status::wrong, Status::failed, Status::unconverged, Status::unchecked, Status::skipped}) {
    std::vector<const CaseRecord*> members;
    for (const CaseRecord& record : cases) {
      if (record.status == status) {
        members.push_back(&record);
      }
    }
    if (!members.empty()) {
      found.push_back(
          {status, members.size(), shared_settings(members, cases), members.front()->reason});
    }
  }
  return found;
}

void append_rounds(Timing& timing, const Timing& more) {
  timing.rounds = rounds_of(timing);
  std::ranges::copy(rounds_of(more), std::back_inserter(timing.rounds));
  timing.estimate = estimate_median(timing.rounds);
}

/// Adds what another seed showed of a case.
void add_seed(CaseRecord& record, const CaseRecord& other) {
  if (record.status == Status::passed && other.status != Status::passed) {
    record = other;
  } else if (is_candidate(record) && is_candidate(other)) {
    append_rounds(record.seconds->compute, other.seconds->compute);
    if (record.seconds->device && other.seconds->device) {
      append_rounds(*record.seconds->device, *other.seconds->device);
    }
  }
}

/// The case whose name shows no setting but those that all the cases have alike.
const CaseRecord* find_defaults(std::span<const CaseRecord> cases) {
  Values fixed = named_in(cases.front(), cases.front().settings);
  for (const CaseRecord& record : cases) {
    fixed = common_values(std::move(fixed), named_in(record, record.settings));
  }
  const auto found = std::ranges::find_if(cases, [&](const CaseRecord& record) {
    return named_in(record, record.settings).size() == fixed.size();
  });
  return found != cases.end() ? &*found : nullptr;
}

}  // namespace

Values shared_settings(const std::vector<const CaseRecord*>& some,
                       std::span<const CaseRecord> all) {
  Values shared = some.front()->settings;
  for (const CaseRecord* record : some) {
    shared = common_values(std::move(shared), record->settings);
  }
  std::erase_if(shared, [&](const auto& entry) {
    return std::ranges::all_of(all, [&](const CaseRecord& record) {
      const auto own = record.settings.find(entry.first);
      return own == record.settings.end() || own->second == entry.second;
    });
  });
  return shared;
}

BestSettings best_settings(std::span<const CaseRecord> cases, const CaseRecord* defaults,
                           TimeKind wanted) {
  std::vector<const CaseRecord*> ranked;
  for (const CaseRecord& record : cases) {
    if (is_candidate(record)) {
      ranked.push_back(&record);
    }
  }
  const auto lacks_it = [&](const CaseRecord* record) {
    return record->timing(wanted) == nullptr ||
           (wanted == TimeKind::device && record->device == cpu_device);
  };
  const TimeKind time = std::ranges::any_of(ranked, lacks_it) ? TimeKind::compute : wanted;
  std::ranges::stable_sort(
      ranked, {}, [&](const CaseRecord* record) { return record->timing(time)->estimate.median; });

  BestSettings best{.example = ranked.empty() ? cases.front() : *ranked.front(),
                    .has_winner = !ranked.empty(),
                    .time = time,
                    .tried = cases.size(),
                    .failures = failures_among(cases)};
  const auto over_winner = [&](const CaseRecord& record) {
    return estimate_ratio(rounds_of(*record.timing(time)), rounds_of(best.timing()));
  };
  for (std::size_t place = 1; place < ranked.size(); ++place) {
    constexpr double negligible = 1.01;
    if (const Estimate ratio = over_winner(*ranked[place]);
        ratio.median <= negligible || (ratio.low && *ratio.low <= 1)) {
      best.ties.push_back(ranked[place]->settings);
    }
  }
  if (best.has_winner && defaults != nullptr && is_candidate(*defaults) &&
      defaults->timing(time) != nullptr) {
    best.gain = over_winner(*defaults);
    best.is_default = defaults->name == best.example.name;
  }
  return best;
}

std::vector<BestSettings> best_settings(const RunRecord& run) {
  std::map<std::string, std::size_t> group_places;
  std::map<std::pair<std::size_t, std::string>, std::size_t> case_places;
  std::vector<std::vector<CaseRecord>> groups;
  for (const CaseRecord& record : run.cases) {
    if (record.settings.empty()) {
      continue;
    }
    const std::string key =
        fmt::format("{}/{}\n{}\n{}\n{}\n{}", record.problem, record.implementation, record.machine,
                    format_values(record.parameters), format_values(record.conditions),
                    format_values(record.tolerance));
    const std::size_t group = group_places.emplace(key, groups.size()).first->second;
    groups.resize(group_places.size());
    const auto [place, is_new] =
        case_places.emplace(std::pair(group, record.name), groups[group].size());
    if (is_new) {
      groups[group].push_back(record);
    } else {
      add_seed(groups[group][place->second], record);
    }
  }
  std::vector<BestSettings> found;
  for (const std::vector<CaseRecord>& cases : groups) {
    const auto says_something = [](const CaseRecord& record) {
      return is_candidate(record) || record.status == Status::wrong;
    };
    if (cases.size() > 1 && std::ranges::any_of(cases, says_something)) {
      found.push_back(best_settings(cases, find_defaults(cases), TimeKind::device));
    }
  }
  return found;
}

}  // namespace twinbench::harness
