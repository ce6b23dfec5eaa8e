#include "report/text/reproduction_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "record/json.hpp"
#include "report/labels.hpp"
#include "report/quantities.hpp"
#include "report/text/run_text.hpp"

namespace twinbench::harness {
namespace {

Cell bits_cell(const Repetition& one) {
  const std::array<Cell, 4> cells{{{"same", Style::good},
                                   {"DIFFERENT", Style::bad},
                                   {"differ, as they may"},
                                   {"not compared", Style::dim}}};
  Cell cell = cells.at(static_cast<std::size_t>(one.bits));
  if (one.witness != nullptr && one.witness != one.now) {
    cell.text += ", from " + case_label(*one.witness);
  }
  return cell;
}

Cell compute_cell(const CaseRecord* record) {
  return {record != nullptr && record->seconds
              ? format_time({record->seconds->compute.estimate.median})
              : ""};
}

std::string format_repetitions(const std::vector<Repetition>& cases, const Painter& paint) {
  const bool several_seeds = std::ranges::any_of(cases, [&](const Repetition& one) {
    return one.recorded->seed != cases.front().recorded->seed;
  });
  std::vector<Row> rows{
      {{"case"}, {"seed"}, {"verdict"}, {"bits"}, {"recorded"}, {"now"}, {"now over recorded"}}};
  std::map<std::string, std::vector<std::string>> notes;
  for (const Repetition& one : cases) {
    const CaseRecord& latest = one.now != nullptr ? *one.now : *one.recorded;
    const std::string change =
        latest.status != one.recorded->status ? verdict_label(*one.recorded) + ", now " : "";
    rows.push_back({{one.recorded->name},
                    {several_seeds ? std::to_string(one.recorded->seed) : ""},
                    {change + verdict_label(latest), status_style(latest.status)},
                    bits_cell(one),
                    compute_cell(one.recorded),
                    compute_cell(one.now),
                    {one.ratio ? format_ratio(*one.ratio) : ""}});
    if (const std::string& note = latest.is_finding() ? latest.reason : one.note; !note.empty()) {
      notes[note].push_back(one.recorded->name);
    }
  }
  std::string text = format_table(rows, paint);
  for (const auto& [note, names] : notes) {
    text += "  " +
            paint(fmt::format("{}{}: {}", names.front(),
                              names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "",
                              note.substr(0, note.find('\n'))),
                  Style::dim) +
            '\n';
  }
  return text;
}

std::string format_differences(const std::vector<Difference>& differences, const Painter& paint) {
  std::string text;
  for (const auto& [topic, title] :
       {std::pair{"machine", "Machine"}, {"build", "Build"}, {"file", "Input files"}}) {
    std::string lines;
    for (const Difference& one : differences) {
      if (one.topic == topic) {
        const bool long_line = one.recorded.size() + one.now.size() > 70;
        lines += fmt::format("  {}:{}was {}{}now {}\n", paint(one.name), long_line ? "\n    " : " ",
                             paint(one.recorded), long_line ? "\n    " : "; ", paint(one.now));
      }
    }
    text += paint(title, Style::bold) + (lines.empty() ? ": no difference\n" : '\n' + lines);
  }
  return text;
}

std::size_t count_bits(const Reproduction& reproduction, Bits bits) {
  return std::ranges::count(reproduction.cases, bits, &Repetition::bits);
}

}  // namespace

std::string format_reproduction(const Reproduction& reproduction, const Painter& paint) {
  std::vector<std::string> counts;
  for (const auto& [bits, words] : {std::pair{Bits::same, "the same bits"},
                                    {Bits::different, "different bits"},
                                    {Bits::free, "other bits, as allowed"},
                                    {Bits::not_compared, "nothing to compare"}}) {
    if (const std::size_t count = count_bits(reproduction, bits); count > 0) {
      counts.push_back(fmt::format("{} with {}", count_of(count, "case"), words));
    }
  }
  return fmt::format("{}{}\n\n{}\n{}\n{}.\n", paint(reproduction.recorded->name, Style::bold),
                     paint(fmt::format(", run {}{}, repeated as {}", reproduction.recorded->id,
                                       state_note(*reproduction.recorded), reproduction.now->id)),
                     format_repetitions(reproduction.cases, paint),
                     format_differences(reproduction.differences, paint), join(counts, "; "));
}

std::string reproduction_to_json(const Reproduction& reproduction) {
  constexpr std::array bits_names{"same", "different", "free", "not_compared"};
  Json cases = Json::array();
  for (const Repetition& one : reproduction.cases) {
    cases.push_back({{"name", one.recorded->name},
                     {"seed", one.recorded->seed},
                     {"recorded_status", status_name(one.recorded->status)},
                     {"status", one.now != nullptr ? Json(status_name(one.now->status)) : Json()},
                     {"bits", bits_names.at(static_cast<std::size_t>(one.bits))},
                     {"compared_with", one.witness != nullptr ? Json(one.witness->name) : Json()},
                     {"recorded_digest", one.recorded->digest},
                     {"digest", one.witness != nullptr ? one.witness->digest : ""},
                     {"note", one.note},
                     {"time_ratio", one.ratio ? estimate_to_json(*one.ratio) : Json()}});
  }
  Json differences = Json::array();
  for (const Difference& one : reproduction.differences) {
    differences.push_back(
        {{"topic", one.topic}, {"name", one.name}, {"recorded", one.recorded}, {"now", one.now}});
  }
  return json_text({{"recorded", reproduction.recorded->id},
                    {"run", reproduction.now->id},
                    {"same_bits", count_bits(reproduction, Bits::same) > 0 &&
                                      count_bits(reproduction, Bits::different) == 0},
                    {"cases", cases},
                    {"differences", differences}});
}

}  // namespace twinbench::harness
