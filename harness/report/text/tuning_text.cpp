#include "report/text/tuning_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

#include "analysis/shown_keys.hpp"
#include "base/text.hpp"
#include "report/quantities.hpp"
#include "report/settings_findings.hpp"

namespace twinbench::harness {
namespace {

std::string as_comment(const std::string& sentence, Style style, const Painter& paint) {
  constexpr std::size_t width = 96;
  std::string text;
  for (const std::string& line : break_lines(sentence, width)) {
    text += "  " + paint("# " + line, style) + '\n';
  }
  return text;
}

std::vector<std::string> remarks_on(const TunedImplementation& result) {
  const CaseRecord& record = result.best.example;
  std::vector<std::string> remarks;
  if (result.over_baseline) {
    remarks.push_back(fmt::format("It is {} as fast as {}.", format_ratio(*result.over_baseline),
                                  record.baseline));
  }
  if (result.untried > 0) {
    remarks.push_back(
        fmt::format("The budget left {} untried.", count_of(result.untried, "setting")));
  }
  if (!record.no_device_time.empty()) {
    remarks.push_back("There is no device time: " + record.no_device_time + '.');
  }
  for (const Flag& flag : record.flags) {
    remarks.push_back("Its last round was taken while " + flag.detail + '.');
  }
  return remarks;
}

std::string as_study(const CaseRecord& winner) {
  std::string text = fmt::format("  - problem: {}\n    implementations: [{}]\n", winner.problem,
                                 winner.implementation);
  const auto add = [&](const char* key, const Values& values) {
    text += values.empty() ? "" : fmt::format("    {}: {}\n", key, values_as_yaml(values));
  };
  add("parameters", named_in(winner, winner.parameters));
  add("settings", winner.settings);
  add("tolerance", winner.tolerance);
  add("measure", winner.conditions);
  return text;
}

}  // namespace

std::string format_tuning(const std::vector<TunedImplementation>& results, const Painter& paint) {
  std::string text = fmt::format("seed: {}\nstudies:\n", results.front().best.example.seed);
  for (const TunedImplementation& result : results) {
    const BestSettings& best = result.best;
    Answer answer = describe_best(best);
    std::ranges::move(remarks_on(result), std::back_inserter(answer.evidence));
    text += &result != &results.front() ? "\n" : "";
    text += as_comment(settings_subject(best), Style::bold, paint) +
            as_comment(answer.verdict, best.has_winner ? Style::plain : Style::warning, paint);
    for (const std::string& sentence : answer.evidence) {
      text += as_comment(sentence, Style::dim, paint);
    }
    text += best.has_winner ? as_study(best.example) : "";
  }
  return text;
}

}  // namespace twinbench::harness
