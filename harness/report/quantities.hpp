// Measured figures as people read them, to three significant digits.
#pragma once

#include <string>

#include "record/record.hpp"

namespace twinbench::harness {

/// "1.42 ms [1.40, 1.45]", without the brackets if there is no interval.
std::string format_time(const Estimate& seconds);

/// "12.3x [12.0, 12.5]"
std::string format_ratio(const Estimate& ratio);

/// "704 M"
std::string format_count(double count);

/// "31.2k", "0.5", "2^20": at most three digits, for an axis.
std::string format_brief(double number);

/// "12.3 MB"
std::string format_bytes(std::int64_t bytes);

/// "31% of memory"
std::string format_share(const Share& share);

/// "1.42 mJ"
std::string format_energy(double joules);

/// The first few that are no arrays.
std::string format_metrics(const Values& metrics, std::size_t most_shown);

/// "3.24 TB/s"
std::string format_rate(const Limit& limit);

/// "45 s", "3 min 20 s", "2 h 5 min"
std::string format_span(double seconds);

/// NaN unless that metric is one number. A stored real that is whole reads back as an integer.
double scalar_metric(const Values& metrics, const std::string& name);

}  // namespace twinbench::harness
