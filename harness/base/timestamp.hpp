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

/// A date with the year first, or as 31.01.2026, with or without a time of day and a zone, which is
/// otherwise UTC; or Unix seconds or milliseconds. 01/02/2026 has two readings, and gets neither.
std::optional<Timestamp> parse_timestamp(std::string_view given);

/// "2026-01-31T02:00:00Z", with a fraction of a second if there is one.
std::string format_timestamp(Timestamp time);

/// "2026-01-31"
std::string format_date(Timestamp time);

}  // namespace twinbench::harness
