#include "spec/scalars.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "spec/expression.hpp"

namespace twinbench::harness {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional(number)
                                                                   : std::nullopt;
}

std::string without_decoration(std::string_view text) {
  std::string plain = lower_case(trim(text));
  if (plain.starts_with('+')) {
    plain.erase(0, 1);
  }
  if (plain == ".inf" || plain == "-.inf") {
    std::erase(plain, '.');
  }
  if (!plain.starts_with('_') && !plain.ends_with('_')) {
    std::erase(plain, '_');
  }
  return plain;
}

/// As a long double, which holds every 64-bit integer and every double.
std::optional<long double> parse_number(std::string_view text) {
  const std::string plain = without_decoration(text);
  if (const auto whole = parse_whole_text<std::int64_t>(plain)) {
    return *whole;
  }
  if (const std::size_t caret = plain.find('^'); caret != std::string::npos) {
    const auto base = parse_whole_text<std::uint32_t>(plain.substr(0, caret));
    const auto exponent = parse_whole_text<std::int16_t>(plain.substr(caret + 1));
    const long double power = base && exponent ? powl(*base, *exponent) : NAN;
    return std::isfinite(static_cast<double>(power)) ? std::optional(power) : std::nullopt;
  }
  const auto real = parse_whole_text<double>(plain);
  return real && !std::isnan(*real) ? std::optional<long double>(*real) : std::nullopt;
}

/// An expression is worked out in double, and so is exact only below 2^53.
std::optional<long double> parse_constant(std::string_view text, double largest) {
  if (const std::optional<long double> number = parse_number(text)) {
    return number;
  }
  const std::optional<double> value = evaluate_constant(without_decoration(text));
  return value && std::abs(*value) < largest ? std::optional<long double>(*value) : std::nullopt;
}

/// A number that is not negative, times its unit. Zero needs none.
std::optional<double> parse_quantity(std::string_view given,
                                     const std::map<std::string_view, double>& units) {
  const std::string text = lower_case(given);
  const std::size_t unit_start = text.find_last_of("0123456789.") + 1;
  const std::optional<long double> number = parse_number(text.substr(0, unit_start));
  const auto unit = units.find(trim(std::string_view(text).substr(unit_start)));
  if (number == 0 && unit_start == text.size()) {
    return 0;
  }
  if (!number || *number < 0 || unit == units.end()) {
    return std::nullopt;
  }
  return static_cast<double>(*number) * unit->second;
}

std::string_view advice_on(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (has("\u201c") || has("\u201d") || has("\u2018") || has("\u2019")) {
    return "; remove the curly quotes";
  }
  if (has("\u2212") || has("\u2013")) {
    return "; write the minus sign as '-'";
  }
  if (has("\u00a0")) {
    return "; remove the no-break space";
  }
  return has(",")
             ? "; decimals take a point, thousands take '_' or nothing, and lists take brackets"
             : "";
}

[[noreturn]] void refuse_type(const Node& node, std::string_view what, std::string_view wanted) {
  node.where.refuse(
      fmt::format("{} must be {}, not {}{}", what, wanted, node.describe(), advice_on(node.text)));
}

}  // namespace

std::int64_t read_integer(const Node& node, std::string_view what) {
  const std::optional<long double> number = parse_constant(node.text, 0x1p53);
  if (!number || *number != std::floor(*number)) {
    refuse_type(node, what, "a whole number");
  }
  if (std::abs(*number) >= 0x1p63L) {
    refuse_type(node, what, "a whole number below 2^63");
  }
  return static_cast<std::int64_t>(*number);
}

double read_real(const Node& node, std::string_view what) {
  const std::optional<long double> number = parse_constant(node.text, HUGE_VAL);
  if (!number) {
    refuse_type(node, what, "a number");
  }
  return static_cast<double>(*number);
}

bool read_bool(const Node& node, std::string_view what) {
  const std::string word = lower_case(node.text);
  const bool truth = word == "true" || word == "yes" || word == "on";
  if (!truth && word != "false" && word != "no" && word != "off") {
    refuse_type(node, what, "true or false");
  }
  return truth;
}

double read_duration(const Node& node, std::string_view what) {
  const std::optional<double> seconds = parse_quantity(node.text, {{"ns", 1e-9},
                                                                   {"us", 1e-6},
                                                                   {"\u00b5s", 1e-6},
                                                                   {"\u03bcs", 1e-6},
                                                                   {"ms", 1e-3},
                                                                   {"s", 1},
                                                                   {"m", 60},
                                                                   {"min", 60},
                                                                   {"h", 3600}});
  if (!seconds) {
    refuse_type(node, what, "a time with a unit, such as 20ms, 1.5s or 10min");
  }
  return *seconds;
}

double read_byte_count(const Node& node, std::string_view what) {
  const std::optional<double> bytes = parse_quantity(
      node.text,
      {{"mb", 1e6}, {"gb", 1e9}, {"tb", 1e12}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}});
  if (!bytes || *bytes < 1 || *bytes > 0x1p60) {
    refuse_type(node, what, "a size with a unit, such as 500MB or 16GiB");
  }
  return *bytes;
}

}  // namespace twinbench::harness
