#include "report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace twinbench::harness {
namespace {

/// Numbers from here up round to the next power of ten.
constexpr double rounds_up = 0.9995;

/// `number` with the decimals that give `leader` three significant digits.
std::string with_digits_of(double leader, double number) {
  const double magnitude = leader > 0 ? std::floor(std::log10(leader / rounds_up)) : 0;
  return fmt::format("{:.{}f}", number, static_cast<int>(std::clamp(2 - magnitude, 0.0, 9.0)));
}

std::string with_interval(const Estimate& estimate, double scale, std::string_view unit) {
  const double median = estimate.median * scale;
  std::string text = with_digits_of(median, median).append(unit);
  if (estimate.low && estimate.high) {
    text += fmt::format(" [{}, {}]", with_digits_of(median, *estimate.low * scale),
                        with_digits_of(median, *estimate.high * scale));
  }
  return text;
}

}  // namespace

std::string format_time(const Estimate& seconds) {
  constexpr std::array units{" s", " ms", " us", " ns"};
  std::size_t unit = 0;
  double scale = 1;
  for (; unit + 1 < units.size() && seconds.median * scale < rounds_up; ++unit) {
    scale *= 1000;
  }
  return with_interval(seconds, scale, units.at(unit));
}

std::string format_ratio(const Estimate& ratio) {
  return with_interval(ratio, 1, "x");
}

std::string format_count(double count) {
  constexpr std::array prefixes{"", " k", " M", " G", " T", " P"};
  std::size_t prefix = 0;
  for (; prefix + 1 < prefixes.size() && count >= 1000 * rounds_up; ++prefix) {
    count /= 1000;
  }
  return with_digits_of(count, count) + prefixes.at(prefix);
}

std::string format_span(double seconds) {
  const long whole = std::lround(seconds);
  if (whole >= 3600) {
    return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
  }
  return whole >= 60 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                     : fmt::format("{} s", whole);
}

}  // namespace twinbench::harness
