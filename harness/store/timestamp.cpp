#include "store/timestamp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/text.hpp"

namespace twinbench::harness {
namespace {

constexpr std::int64_t microseconds = 1'000'000;

/// Reads a text from the left. After a mismatch it stays failed.
class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool succeeded() const { return !failed_ && at_end(); }

  [[nodiscard]] std::size_t digits_ahead() const {
    return std::min(rest_.find_first_not_of("0123456789"), rest_.size());
  }

  bool skip(std::string_view word) {
    const bool found = rest_.starts_with(word);
    rest_.remove_prefix(found ? word.size() : 0);
    return found;
  }

  void require(bool holds) { failed_ = failed_ || !holds; }

  std::int64_t number(std::size_t fewest_digits, std::size_t most_digits) {
    const std::size_t count = std::min(digits_ahead(), most_digits);
    require(count >= fewest_digits);
    std::int64_t value = 0;
    for (const char digit : rest_.substr(0, count)) {
      value = 10 * value + (digit - '0');
    }
    rest_.remove_prefix(count);
    return value;
  }

  /// In microseconds.
  std::int64_t fraction() {
    std::int64_t value = 0;
    if (skip(".") || skip(",")) {
      for (std::int64_t unit = microseconds / 10; digits_ahead() > 0; unit /= 10) {
        value += unit * number(1, 1);
      }
    }
    return value;
  }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

/// In days since 1970 began.
std::int64_t read_date(TimeReader& text) {
  std::int64_t year = 0;
  std::int64_t month = 0;
  std::int64_t day = 0;
  if (text.digits_ahead() <= 2) {
    day = text.number(1, 2);
    text.require(text.skip("."));
    month = text.number(1, 2);
    text.require(text.skip("."));
    year = text.number(4, 4);
  } else {
    const auto skip_separator = [&] { return text.skip("-") || text.skip("/") || text.skip("."); };
    year = text.number(4, 4);
    month = text.number(skip_separator() ? 1 : 2, 2);
    day = text.number(skip_separator() ? 1 : 2, 2);
  }
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(year)),
                                         std::chrono::month(month), std::chrono::day(day)};
  text.require(date.ok() && year >= 1970);
  return date.ok() ? std::chrono::sys_days(date).time_since_epoch().count() : 0;
}

/// In microseconds since the day began in UTC.
std::int64_t read_time_of_day(TimeReader& text) {
  text.require(text.skip("t") || text.skip(" ") || text.skip("-"));
  std::int64_t hour = text.number(1, 2);
  text.skip(":");
  const std::int64_t minute = text.number(2, 2);
  const std::int64_t second = text.skip(":") || text.digits_ahead() > 0 ? text.number(2, 2) : 0;
  const std::int64_t fraction = text.fraction();
  text.require(hour < 24 && minute < 60 && second <= 60);
  text.skip(" ");
  if (const bool afternoon = text.skip("pm"); afternoon || text.skip("am")) {
    text.require(hour <= 12);
    hour = hour % 12 + (afternoon ? 12 : 0);
    text.skip(" ");
  }
  std::int64_t east = 0;  // minutes
  if (const bool west = text.skip("-"); west || text.skip("+")) {
    east = 60 * text.number(2, 2);
    east += text.skip(":") || !text.at_end() ? text.number(2, 2) : 0;
    text.require(east <= std::int64_t{14} * 60);
    east *= west ? -1 : 1;
  } else {
    text.require(text.at_end() || text.skip("z") || text.skip("utc") || text.skip("gmt"));
  }
  return ((hour * 60 + minute - east) * 60 + second) * microseconds + fraction;
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  const std::string lowered = lower_case(trim(text));
  TimeReader reader(lowered);
  Timestamp time = 0;
  if (const std::size_t digits = reader.digits_ahead(); digits == 9 || digits == 10) {
    time = reader.number(digits, digits) * microseconds;
    time += reader.fraction();
  } else if (digits == 12 || digits == 13) {
    time = reader.number(digits, digits) * 1000;
  } else {
    time = read_date(reader) * 86'400 * microseconds;
    time += reader.at_end() ? 0 : read_time_of_day(reader);
  }
  // A zone can carry a date out of the years that are written and read back.
  constexpr std::int64_t seconds_to_year_10000 = 253'402'300'800;
  reader.require(time >= 0 && time < seconds_to_year_10000 * microseconds);
  return reader.succeeded() ? std::optional(time) : std::nullopt;
}

std::string format_date(Timestamp time) {
  const std::chrono::year_month_day date{
      std::chrono::sys_days(floor<std::chrono::days>(std::chrono::microseconds(time)))};
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string format_timestamp(Timestamp time) {
  const std::chrono::microseconds since(time);
  const std::chrono::hh_mm_ss clock(since - floor<std::chrono::days>(since));
  const auto fraction = clock.subseconds().count();
  return fmt::format("{}T{:02}:{:02}:{:02}{}Z", format_date(time), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(),
                     fraction == 0 ? "" : fmt::format(".{:06}", fraction));
}

}  // namespace twinbench::harness
