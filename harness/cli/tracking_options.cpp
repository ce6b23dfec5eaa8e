#include "cli/tracking_options.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "spec/scalars.hpp"
#include "tracking/git.hpp"

namespace twinbench::harness {
namespace {

Timestamp until_option(const CommandLine& line) {
  // A date alone includes its whole day.
  const auto day_end = parse_timestamp(line.value("until").value_or("") + "T23:59:59.999999");
  return day_end ? *day_end : timestamp_option(line, "until").value_or(end_of_time);
}

}  // namespace

std::optional<Timestamp> timestamp_option(const CommandLine& line, const char* name) {
  const std::optional<std::string> given = line.value(name);
  const std::optional<Timestamp> time = given ? parse_timestamp(*given) : std::nullopt;
  if (given && !time) {
    throw InputError(
        fmt::format("--{}: {} is not a time; {}", name, quote(*given), timestamp_advice));
  }
  return time;
}

void add_pairing_options(CommandLine& line) {
  add_change_options(line);
  line.add_option("budget", "TIME",
                  "for the paired rounds of a case that is unclear (default 1min)");
}

PairingOptions pairing_options(const CommandLine& line) {
  PairingOptions options{
      {.threshold = threshold_option(line), .time = time_option(line).value_or(TimeKind::compute)}};
  if (const std::optional<std::string> budget = line.value("budget")) {
    options.budget = read_duration(*parse_yaml(*budget, "--budget", false), "the budget");
  }
  return options;
}

void add_change_options(CommandLine& line) {
  line.add_option("threshold", "PERCENT", "the smallest change that counts (default 3%)");
  line.add_option("time", "KIND", "the time to judge: compute (the default), total or device");
  line.add_flag("total", "the same as --time total");
}

std::optional<TimeKind> time_option(const CommandLine& line) {
  const std::optional<std::string> given = line.value("time");
  if (!given) {
    return line.flag("total") ? std::optional(TimeKind::total) : std::nullopt;
  }
  const auto* found = std::ranges::find(time_names, *given);
  if (found == time_names.end()) {
    throw InputError("--time takes compute, total or device, not " + quote(*given));
  }
  if (line.flag("total") && given != "total") {
    throw InputError("--total does not go with --time " + *given);
  }
  return static_cast<TimeKind>(found - time_names.begin());
}

double threshold_option(const CommandLine& line) {
  const std::optional<std::string> given = line.value("threshold");
  if (!given) {
    return default_threshold;
  }
  const bool marked = given->ends_with('%');
  const std::string_view digits =
      trim(std::string_view(*given).substr(0, given->size() - (marked ? 1 : 0)));
  double percent = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), percent);
  constexpr double least_percent = 1e-6;
  if (error != std::errc{} || end != digits.end() || !std::isfinite(percent) ||
      percent < least_percent) {
    throw InputError(
        fmt::format("--threshold: {} is not a percentage above 0, such as 5%", quote(*given)));
  }
  if (!marked && percent < 1) {
    throw InputError(fmt::format("--threshold: {} may mean {:g}% or {:g}%; write one of those",
                                 quote(*given), 100 * percent, percent));
  }
  return percent / 100;
}

void add_history_options(CommandLine& line) {
  add_change_options(line);
  line.add_option("only", "GLOB", "only the series whose names match; may be repeated");
  line.add_option("until", "TIME", "leave out what was measured later");
  line.add_option("accepted", "FILE", "the accepted changes (default twinbench-accepted.yaml)");
  line.add_option("repository", "DIR", "the git repository whose commits were measured");
  line.add_option("branch", "NAME", "follow this branch, and not the one that is checked out");
}

HistorySelection history_selection(const CommandLine& line) {
  const std::string repository = line.value("repository").value_or(".");
  if (line.flag("repository") && !Repository::around(repository)) {
    throw InputError(fmt::format("--repository: {} is in no git repository", quote(repository)));
  }
  return {.source = {line.store_path(), until_option(line),
                     time_option(line).value_or(TimeKind::compute), repository,
                     line.value("branch").value_or("")},
          .only = line.values("only"),
          .threshold = threshold_option(line),
          .accepted = line.value("accepted").value_or(default_acceptances_file),
          .accepted_must_exist = line.flag("accepted") && !line.flag("accept")};
}

void add_markdown_option(CommandLine& line) {
  line.add_option("markdown", "FILE", "also write Markdown for a pull request; - for it alone");
}

void require_answerable(const CommandLine& line) {
  if (line.value("json") == "-" && line.value("markdown") == "-") {
    throw InputError("--json and --markdown cannot both have standard output; give one a file");
  }
  line.require_outputs();
}

void answer_with_summary(const CommandLine& line, const ChangeSummary& summary,
                         const std::function<std::string()>& json) {
  const std::optional<std::string> markdown = line.value("markdown");
  if (markdown && markdown != "-") {
    line.write(*markdown, summary_markdown(summary));
  }
  line.answer(
      [&](const Painter& paint) {
        return markdown == "-" ? summary_markdown(summary) : summary_text(summary, paint);
      },
      json);
}

}  // namespace twinbench::harness
