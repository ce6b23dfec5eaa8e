// Measured figures as people read them, to three significant digits.
#pragma once

#include <string>

#include "base/record.hpp"

namespace twinbench::harness {

/// "1.42 ms [1.40, 1.45]", without the brackets if there is no interval.
std::string format_time(const Estimate& seconds);

/// "12.3x [12.0, 12.5]"
std::string format_ratio(const Estimate& ratio);

/// "704 M"
std::string format_count(double count);

/// "45 s", "3 min 20 s", "2 h 5 min"
std::string format_span(double seconds);

}  // namespace twinbench::harness
