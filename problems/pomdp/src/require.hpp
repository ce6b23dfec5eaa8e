// Checks of arguments, whose errors name the argument and its range.
#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace twinbench::pomdp::detail {

inline std::string to_text(double number) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(12);
  text << number;
  return text.str();
}

inline void require_range(const char* name, double value, double low, double high) {
  if (!(value >= low && value <= high)) {
    throw std::invalid_argument(std::string(name) + " must be from " + to_text(low) + " to " +
                                to_text(high) + ", not " + to_text(value));
  }
}

/// Small enough that no return overflows a float.
inline constexpr double max_reward = 1e30;

inline float checked_reward(const char* name, double value) {
  require_range(name, value, -max_reward, max_reward);
  return static_cast<float>(value);
}

inline double checked_fraction(const char* name, double value) {
  require_range(name, value, 0, 1);
  return value;
}

}  // namespace twinbench::pomdp::detail
