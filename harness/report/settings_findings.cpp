#include "report/settings_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/shown_keys.hpp"
#include "base/text.hpp"
#include "record/json.hpp"
#include "report/labels.hpp"
#include "report/quantities.hpp"

namespace twinbench::harness {
namespace {

std::string value_as_yaml(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    const bool plain = is_name(*text) && lower_case(*text) != "null";
    return plain ? *text : ascii_json_string(*text);
  }
  const auto* numbers = std::get_if<std::vector<double>>(&value);
  if (numbers == nullptr) {
    return format_value(value);
  }
  std::vector<std::string> parts(numbers->size());
  std::ranges::transform(*numbers, parts.begin(), format_number);
  return '[' + join(parts, ", ") + ']';
}

std::string describe_failures(const Failures& failures) {
  const bool one = failures.count == 1;
  const char* verb = one ? "is " : "are ";
  const std::string_view status = status_name(failures.status);
  std::string text = fmt::format("{} {}{}", count_of(failures.count, "setting"),
                                 failures.status == Status::failed ? "" : verb, status);
  if (!failures.shared.empty()) {
    text += fmt::format(", and {} {}", one ? "it has" : "every one has",
                        format_values(failures.shared, " and "));
  }
  constexpr std::size_t longest_reason = 300;
  std::string reason = failures.first_reason.substr(0, longest_reason);
  std::ranges::replace(reason, '\n', ' ');
  return fmt::format("{}. {}: {}{}", text, one ? "The reason" : "The first reason",
                     printable(reason), failures.first_reason.size() > longest_reason ? "..." : "");
}

}  // namespace

std::string settings_subject(const BestSettings& best) {
  const CaseRecord& record = best.example;
  return subject_label(record, named_in(record, record.parameters)) + ", " + record.implementation;
}

Answer describe_best(const BestSettings& best) {
  Answer answer{fmt::format("Of {}, none passed with a time.", count_of(best.tried, "setting")),
                {}};
  if (best.has_winner) {
    answer.verdict =
        fmt::format("{} has a {} time of {}.",
                    best.tried > 1 ? fmt::format("The best of {} settings", best.tried) : "It",
                    time_name(best.time), format_time(best.timing().estimate));
  }
  if (best.gain && best.tried > 1) {
    answer.evidence.push_back(best.is_default ? "Those are the defaults."
                                              : fmt::format("It is {} as fast as the defaults.",
                                                            format_ratio(*best.gain)));
  }
  constexpr std::size_t most_ties = 8;
  for (const Values& tie : std::span(best.ties).first(std::min(best.ties.size(), most_ties))) {
    answer.evidence.push_back("It ties with " + values_as_yaml(tie));
  }
  if (best.ties.size() > most_ties) {
    answer.evidence.push_back(fmt::format("It ties with {} more.", best.ties.size() - most_ties));
  }
  std::ranges::transform(best.failures, std::back_inserter(answer.evidence), describe_failures);
  return answer;
}

std::string values_as_yaml(const Values& values) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : values) {
    entries.push_back(value_as_yaml(name) + ": " + value_as_yaml(value));
  }
  return '{' + join(entries, ", ") + '}';
}

}  // namespace twinbench::harness
