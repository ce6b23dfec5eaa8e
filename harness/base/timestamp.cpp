#include "base/timestamp.hpp"

#include <date/date.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <initializer_list>
#include <sstream>

#include "base/text.hpp"

namespace twinbench::harness {
namespace {

using std::chrono::microseconds;
using Moment = date::sys_time<microseconds>;
using Formats = std::initializer_list<const char*>;

/// Reads the start of `text` in the first of `formats` that fits, and removes what it has read.
template <class... Fields>
bool take(std::string& text, Formats formats, Fields&... fields) {
  for (const char* format : formats) {
    std::istringstream stream(text + '\n');
    if (stream >> date::parse(format, fields...)) {
      text.erase(0, stream.tellg());
      return true;
    }
  }
  return false;
}

/// The time since midnight in UTC, from what follows the date. `text` is in lower case.
std::optional<microseconds> read_time_of_day(std::string text) {
  // The library checks a time's range, and reads a zone, only as parts of a whole date and time.
  text.insert(0, "1970-01-01 ");
  Moment local;
  if (!take(text,
            {"%F %I:%M:%20S %p", "%F %I:%M %p", "%F %H:%M:%20S", "%F %H:%M", "%F %2H%2M%20S",
             "%F %2H%2M"},
            local)) {
    return std::nullopt;
  }
  std::string zone = "00 " + std::string(trim(text)) + ";";
  constexpr std::chrono::hours widest_offset{14};
  std::chrono::minutes east{};
  microseconds unused{};
  if (!take(zone, {"%H %z;", "%H %Ez;", "%H z;", "%H utc;", "%H gmt;", "%H ;"}, unused, east) ||
      !zone.empty() || abs(east) > widest_offset) {
    return std::nullopt;
  }
  return local.time_since_epoch() - east;
}

std::optional<Moment> read_calendar_time(std::string text) {
  date::sys_days day;
  const bool day_first = text.find('.') <= 2;
  if (!(day_first ? take(text, {"%d.%m.%Y"}, day)
                  : take(text, {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%4Y%2m%2d"}, day))) {
    return std::nullopt;
  }
  if (text.empty()) {
    return day;
  }
  const std::optional<microseconds> time =
      text.find_first_of("t -") == 0 ? read_time_of_day(text.substr(1)) : std::nullopt;
  return time ? std::optional(day + *time) : std::nullopt;
}

/// Unix seconds have 9 or 10 digits in the years that matter here, and milliseconds 12 or 13.
std::optional<Moment> read_unix_time(std::string text, std::size_t digits) {
  const auto whole = leading_number<std::int64_t>(text);
  microseconds fraction{};
  text.replace(0, digits, "00:00:00");
  if (!take(text, {"%H:%M:%20S"}, fraction) || !text.empty()) {
    return std::nullopt;
  }
  return digits <= 10 ? Moment(std::chrono::seconds(whole) + fraction)
                      : Moment(std::chrono::milliseconds(whole));
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view given) {
  std::string text = lower_case(trim(given));
  std::ranges::replace(text, ',', '.');
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const bool is_unix = digits == 9 || digits == 10 || digits == 12 || digits == 13;
  const std::optional<Moment> moment =
      is_unix ? read_unix_time(text, digits) : read_calendar_time(text);
  // Only these years are written and read back.
  if (!moment || *moment < Moment() || *moment >= date::sys_days(date::year(10'000) / 1 / 1)) {
    return std::nullopt;
  }
  return moment->time_since_epoch().count();
}

std::string format_date(Timestamp time) {
  return date::format("%F", Moment(microseconds(time)));
}

std::string format_timestamp(Timestamp time) {
  const Moment moment{microseconds(time)};
  const auto whole = floor<std::chrono::seconds>(moment);
  return whole == moment ? date::format("%FT%TZ", whole) : date::format("%FT%TZ", moment);
}

}  // namespace twinbench::harness
