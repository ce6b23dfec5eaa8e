#include "report/labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/shown_keys.hpp"
#include "base/text.hpp"
#include "record/shard_join.hpp"

namespace twinbench::harness {

std::string case_label(const CaseRecord& record) {
  return case_label(record, named_in(record, record.settings));
}

std::string case_label(const CaseRecord& record, const Values& settings) {
  return record.implementation + (settings.empty() ? "" : ' ' + format_values(settings, " "));
}

std::string full_case_label(const CaseRecord& record) {
  return record.implementation +
         (record.settings.empty() ? "" : " (" + format_values(record.settings, " ") + ')');
}

std::string subject_label(const CaseRecord& record, const Values& parameters) {
  std::string label = record.problem;
  for (const Values* values : {&parameters, &record.conditions}) {
    label += values->empty() ? "" : ' ' + format_values(*values, " ");
  }
  return label;
}

std::vector<std::string> flag_kinds(const CaseRecord& record) {
  std::vector<std::string> kinds(record.flags.size());
  std::ranges::transform(record.flags, kinds.begin(), &Flag::kind);
  return kinds;
}

std::string describe_flag(const Flag& flag, const CaseRecord& record) {
  if (flag.rounds.empty() || !record.seconds) {
    return flag.detail;
  }
  return fmt::format("{} of {} {} taken while {}", flag.rounds.size(),
                     count_of(record.seconds->compute.rounds.size(), "round"),
                     flag.rounds.size() == 1 ? "was" : "were", flag.detail);
}

std::string short_commit(const RunHeader& header) {
  constexpr std::size_t hash_length = 40;
  constexpr std::size_t shown = 12;
  const bool hash = header.commit.size() >= hash_length;
  return (hash ? header.commit.substr(0, shown) : header.commit) + (header.dirty ? " (dirty)" : "");
}

std::string state_label(const RunHeader& header) {
  std::vector<std::string> parts;
  if (header.shard) {
    parts.push_back("is " + shards_label({header.shard->index}, header.shard->count));
  }
  if (!header.complete) {
    parts.emplace_back("did not finish");
  }
  if (header.join && !header.join->missing().empty()) {
    parts.push_back("is missing " +
                    shards_label(header.join->missing(), std::ssize(header.join->shards)));
  }
  return join(parts, " and ");
}

std::string state_note(const RunHeader& header) {
  const std::string state = state_label(header);
  return state.empty() ? "" : " (" + state + ')';
}

std::string format_statuses(const std::map<std::string, std::size_t>& statuses) {
  std::vector<std::string> parts;
  for (const std::string_view status : status_names) {
    if (const auto found = statuses.find(std::string(status)); found != statuses.end()) {
      parts.push_back(fmt::format("{} {}", found->second, status));
    }
  }
  return parts.empty() ? "no cases" : join(parts, ", ");
}

std::string format_statuses(const RunRecord& run) {
  std::map<std::string, std::size_t> statuses;
  for (const CaseRecord& record : run.cases) {
    ++statuses[std::string(status_name(record.status))];
  }
  return format_statuses(statuses);
}

std::string verdict_label(const CaseRecord& record) {
  const bool tolerated = record.status == Status::wrong && record.tolerated;
  return std::string(status_name(record.status)) + (tolerated ? " (tolerated)" : "");
}

std::string point_label(const CaseRecord& record) {
  constexpr std::size_t few = 6;
  const Values shown =
      record.parameters.size() <= few ? record.parameters : named_in(record, record.parameters);
  return shown.empty() && !record.parameters.empty() ? "(defaults)" : format_values(shown, " ");
}

bool has_total_ratio(const CaseRecord& record) {
  return record.speedup && (record.device != cpu_device ||
                            record.speedup->total.median != record.speedup->compute.median);
}

std::string short_kernel_name(const std::string& name) {
  constexpr std::size_t longest = 48;
  std::string outside;
  int depth = 0;
  for (const char letter : name) {
    depth += letter == '<' || letter == '(' ? 1 : 0;
    outside.append(depth == 0 ? 1 : 0, letter);
    depth -= (letter == '>' || letter == ')') && depth > 0 ? 1 : 0;
  }
  outside.erase(0, outside.find_last_of(": ") + 1);
  return outside.size() > longest ? outside.substr(0, longest) + "..." : outside;
}

std::string format_extents(std::vector<std::int64_t> extents) {
  while (extents.size() > 1 && extents.back() == 1) {
    extents.pop_back();
  }
  return fmt::format("{}", fmt::join(extents, "x"));
}

}  // namespace twinbench::harness
