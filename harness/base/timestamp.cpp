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

std::optional<date::sys_days> take_date(std::string& text, DateOrder order) {
  date::year_month_day day{};
  if (text.find_first_not_of("0123456789") >= 4) {
    return take(text, {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%4Y%2m%2d"}, day)
               ? std::optional<date::sys_days>(day)
               : std::nullopt;
  }
  // The library checks a day against its year, and 00 to 99 have the leap years of this century.
  const bool is_read =
      take(text, {"%d.%m.%Y", "%d-%b-%Y", "%d %b %Y", "%b %d. %Y", "%b %d %Y", "%a. %d %b %Y"},
           day) ||
      (order == DateOrder::day_first && take(text, {"%d/%m/%Y", "%d-%m-%4Y"}, day)) ||
      (order == DateOrder::month_first && take(text, {"%m/%d/%Y", "%m-%d-%4Y"}, day));
  if (is_read && day.year() < date::year(100)) {
    day += date::years(2000);
  }
  return is_read ? std::optional<date::sys_days>(day) : std::nullopt;
}

std::optional<Moment> read_calendar_time(std::string text, DateOrder order) {
  const std::optional<date::sys_days> day = take_date(text, order);
  if (!day || text.empty()) {
    return day;
  }
  const std::size_t gap = text.starts_with(". ") ? 2 : 1;
  const std::optional<microseconds> time = gap == 2 || text.find_first_of("t -_") == 0
                                               ? read_time_of_day(text.substr(gap))
                                               : std::nullopt;
  return time ? std::optional(*day + *time) : std::nullopt;
}

/// Unix seconds have 9 or 10 digits in the years that matter here. Each three more are a fraction.
std::optional<Moment> read_unix_time(std::string text, std::size_t digits) {
  const std::size_t whole_digits = digits % 3 == 0 ? 9 : 10;
  const std::chrono::seconds whole(leading_number<std::int64_t>(text.substr(0, whole_digits)));
  if (digits > whole_digits && text.find_first_not_of("0123456789.") == std::string::npos) {
    text = text.substr(0, digits).insert(whole_digits, ".");
  }
  microseconds fraction{};
  text.replace(0, whole_digits, "00:00:00");
  return take(text, {"%H:%M:%20S"}, fraction) && text.empty()
             ? std::optional(Moment(whole + fraction))
             : std::nullopt;
}

/// 202603010200 is also a Unix time in 1976, and 2026030102 one in 2034. The calendar's reading
/// wins unless the other has passed lately.
std::optional<Moment> read_digits(const std::string& text, std::size_t digits) {
  constexpr std::size_t date_digits = 8;
  const std::optional<Moment> unix_time =
      digits % 3 != 2 ? read_unix_time(text, digits) : std::nullopt;
  const auto now = std::chrono::system_clock::now();
  if (text.starts_with("20") &&
      (digits == 12 || digits == 14 || (digits == 10 && unix_time > now))) {
    const std::string spaced = text.substr(0, date_digits) + 't' +
                               text.substr(date_digits, digits - date_digits) +
                               (digits == 10 ? "00" : "") + text.substr(digits);
    if (const auto moment = read_calendar_time(spaced, DateOrder::unknown); moment || digits > 10) {
      return moment;
    }
  }
  // So far ahead, it is more likely a date with a short year, such as 2603010200.
  return unix_time < now + date::years(10) && digits != 12 ? unix_time : std::nullopt;
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view given, DateOrder order) {
  std::string text = lower_case(trim(given));
  std::ranges::replace(text, ',', '.');
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::optional<Moment> moment =
      digits > 8 && digits < 20 ? read_digits(text, digits) : read_calendar_time(text, order);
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
