#include "report/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/shares.hpp"
#include "base/text.hpp"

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

std::string format_brief(double number) {
  constexpr int least_power_shown = 10;
  int exponent = 0;
  if (std::frexp(number, &exponent) == 0.5 && exponent > least_power_shown) {
    return fmt::format("2^{}", exponent - 1);
  }
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  for (; prefix + 1 < prefixes.size() && std::abs(number) >= 1000 * rounds_up; ++prefix) {
    number /= 1000;
  }
  return fmt::format("{:.3g}{}", number, prefixes.at(prefix));
}

std::string format_bytes(std::int64_t bytes) {
  return bytes < 1000 ? fmt::format("{} B", bytes) : format_count(static_cast<double>(bytes)) + 'B';
}

std::string format_share(const Share& share) {
  const Resource* resource = find_by_name(resources, share.resource);
  const double percent = 100 * share.fraction();
  return fmt::format("{:.{}f}% of {}", percent, percent < 10 ? 1 : 0,
                     resource != nullptr ? resource->limit : share.resource);
}

std::string format_energy(double joules) {
  std::string text = format_time({joules});  // it has the same prefixes
  text.back() = 'J';
  return text;
}

double scalar_metric(const Values& metrics, const std::string& name) {
  if (const auto* whole = find_value<std::int64_t>(metrics, name)) {
    return static_cast<double>(*whole);
  }
  const auto* real = find_value<double>(metrics, name);
  return real != nullptr ? *real : NAN;
}

std::string format_metrics(const Values& metrics, std::size_t most_shown) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : metrics) {
    const auto* real = std::get_if<double>(&value);
    if (parts.size() < most_shown && !std::holds_alternative<std::vector<double>>(value)) {
      parts.push_back(name + '=' +
                      (real != nullptr ? fmt::format("{:.7g}", *real) : format_value(value)));
    }
  }
  return join(parts, " ");
}

std::string format_rate(const Limit& limit) {
  for (const Resource& resource : resources) {
    if (const double amount = limit.cost.value_or(Cost{}).*resource.amount; amount > 0) {
      return format_count(amount / limit.seconds).append(resource.unit);
    }
  }
  const std::string rate = format_count(limit.work.count / limit.seconds);
  return limit.work.unit == "bytes" ? rate + "B/s" : fmt::format("{} {}/s", rate, limit.work.unit);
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
