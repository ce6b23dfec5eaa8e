// Moments in time, as histories write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace twinbench::harness {

/// Microseconds since 1970 began, in UTC.
using Timestamp = std::int64_t;

/// For a message about a time that `parse_timestamp` refused.
inline constexpr std::string_view timestamp_advice =
    "write it as 2026-01-31, as 2026-01-31T02:00:00Z, or in Unix seconds";

/// How to read a date such as 01/02/2026.
enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

/// A date with the year first, as 31.01.2026 or with the month's name, with or without a time of
/// day and a zone, which is otherwise UTC; or only digits, as 202601310200 or in Unix time.
std::optional<Timestamp> parse_timestamp(std::string_view given,
                                         DateOrder order = DateOrder::unknown);

/// "2026-01-31T02:00:00Z", with a fraction of a second if there is one.
std::string format_timestamp(Timestamp time);

/// "2026-01-31"
std::string format_date(Timestamp time);

}  // namespace twinbench::harness
