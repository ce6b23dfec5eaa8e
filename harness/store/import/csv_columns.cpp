#include "store/import/csv_columns.hpp"

#include <twinbench/sdk/detail/csv_header.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "store/import/file.hpp"
#include "store/units.hpp"

namespace twinbench::harness {
namespace {

/// A heading in lower case with spaces between its words, and the unit that it ends with.
struct Heading {
  std::string given;
  std::string words;
  std::string unit{};

  explicit Heading(const std::string& cell) : given(cell), words(cell) {
    if (const std::size_t open = cell.find_first_of("(["); open != std::string::npos) {
      unit = trim(cell.substr(open + 1, cell.find_last_of(")]") - open - 1));
      words.resize(open);
    }
    std::ranges::replace_if(
        words, [](char sign) { return sign == '_' || sign == '.' || sign == '-'; }, ' ');
    words = lower_case(trim(words));
    const std::string last = words.substr(words.rfind(' ') + 1);
    if (unit.empty() && (is_rate(words) || units_in_a_second(words))) {
      unit = std::exchange(words, "value");
    } else if (unit.empty() && (units_in_a_second(last) || is_rate(last))) {
      unit = last;
      words.resize(words.rfind(' '));
    }
  }
};

/// Removes the first heading that is the earliest of `names`, and gives it.
std::optional<Heading> take_heading(std::vector<Heading>& headings,
                                    std::initializer_list<const char*> names) {
  for (const char* name : names) {
    auto found = std::ranges::find_if(
        headings, [&](const Heading& one) { return lower_case(one.given) == name; });
    found = found != headings.end() ? found : std::ranges::find(headings, name, &Heading::words);
    if (found != headings.end()) {
      Heading taken = std::move(*found);
      headings.erase(found);
      return taken;
    }
  }
  return std::nullopt;
}

HistoryColumns columns_of(const std::vector<std::string>& cells) {
  std::vector<Heading> headings(cells.begin(), cells.end());
  const auto take = [&](std::initializer_list<const char*> names) {
    return take_heading(headings, names).value_or(Heading("")).given;
  };
  HistoryColumns columns;
  const std::string date = take({"date", "datetime", "date time", "timestamp", "time stamp", "when",
                                 "day", "started", "created at", "run date", "commit date"});
  // A heading with a unit of time is a measurement, as is "time" beside a date if nothing else is.
  const auto timed = std::ranges::find_if(headings, [](const Heading& one) {
    return one.words == "time" && units_in_a_second(one.unit);
  });
  if (timed != headings.end()) {
    timed->words = "duration";
  }
  std::optional<Heading> value = take_heading(
      headings, {"value", "result", "measurement", "median", "mean", "duration", "elapsed",
                 "runtime", "real time", "wall time", "latency", "throughput", "rate", "score"});
  value = value || date.empty() ? value : take_heading(headings, {"time"});
  columns.times = {take({"time"}), date};
  std::erase(columns.times, "");
  columns.value = value ? value->given : "";
  columns.unit_of_value = value ? value->unit : "";
  columns.name = take({"name", "benchmark", "benchmark name", "bench", "test", "test name", "case",
                       "series", "metric"});
  columns.unit = take({"unit", "units", "time unit", "uom"});
  columns.commit = take({"commit", "commit id", "commit hash", "commit sha", "sha", "git sha",
                         "git commit", "revision"});
  columns.better = take({"better"});
  for (const Heading& other : headings) {
    if (!other.given.empty() && std::ranges::count(cells, other.given) == 1) {
      columns.others.push_back(other.given);
    }
  }
  return columns;
}

}  // namespace

HistoryColumns find_history_columns(const std::string& path, std::string_view text) {
  const auto candidates = sdk::detail::header_candidates(text);
  for (const sdk::detail::CsvHeader& candidate : candidates) {
    HistoryColumns columns = columns_of(candidate.records.cells());
    if (!columns.times.empty() && !columns.name.empty() && !columns.value.empty()) {
      return columns;
    }
  }
  const auto header = sdk::detail::header_above_values(candidates);
  if (!header || header->records.cells().size() < 2 || text.find('\0') != std::string_view::npos) {
    throw InputError(fmt::format("{}: it is {}; {}", path,
                                 trim(text).empty() ? "empty" : "of no known kind",
                                 importable_kinds));
  }
  throw InputError(fmt::format("{}:{}: the header needs 'time', 'name' and 'value', and has {}; {}",
                               path, header->records.line(),
                               quote(join(header->records.cells(), ", ")), importable_kinds));
}

}  // namespace twinbench::harness
