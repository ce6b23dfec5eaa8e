#include "store/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::optional<double> seconds_in(std::string_view unit) {
  static const std::map<std::string, double> others{
      {"ps", 1e-12},   {"nanosecond", 1e-9}, {"microsecond", 1e-6}, {"millisecond", 1e-3},
      {"secs", 1},     {"min", 60},          {"mins", 60},          {"minute", 60},
      {"minutes", 60}, {"h", 3600},          {"hr", 3600},          {"hour", 3600},
      {"hours", 3600}, {"day", 86400},       {"days", 86400}};
  if (const std::optional<double> count = units_in_a_second(unit)) {
    return 1 / *count;
  }
  const auto found = others.find(lower_case(unit));
  return found != others.end() ? std::optional(found->second) : std::nullopt;
}

/// What is counted, in the singular. Operations and the like are simply numbers, and have no name.
std::optional<std::string> known_thing(std::string word) {
  constexpr std::array plain{"",     "1",         "op",   "operation", "it",
                             "iter", "iteration", "call", "run",       "loop"};
  constexpr std::array named{"bit", "flop", "item",    "elem",  "element", "sample", "token",
                             "row", "req",  "request", "frame", "event",   "msg",    "cycle"};
  word.resize(word.size() - (word.size() > 1 && word.ends_with('s') ? 1 : 0));
  if (word == "b" || word == "byte") {
    return "B";
  }
  if (std::ranges::count(plain, word) > 0) {
    return "";
  }
  return std::ranges::count(named, word) > 0 ? std::optional(word) : std::nullopt;
}

/// One side of a quotient.
BaseUnit simple_unit(std::string_view given) {
  if (const std::optional<double> seconds = seconds_in(given)) {
    return {"s", *seconds};
  }
  const std::string word = lower_case(given);
  if (const std::optional<std::string> thing = known_thing(word)) {
    return {*thing};
  }
  const std::size_t power = std::string_view("kmgtp").find(word[0]);
  for (const bool is_binary : {true, false}) {
    if (power == std::string_view::npos || (is_binary && word.find('i') != 1)) {
      continue;
    }
    if (const auto thing = known_thing(std::string(trim(word.substr(is_binary ? 2 : 1))))) {
      const bool is_bits = given.ends_with('b') && given[0] != word[0];
      return {is_bits ? "bit" : *thing, std::pow(is_binary ? 1024 : 1000, power + 1)};
    }
  }
  return {word};
}

/// With a slash in place of "per", and of what Hz, fps and the like stand for.
std::string as_quotient(std::string unit) {
  const std::string word = lower_case(unit);
  for (const std::string_view per : {" per ", "_per_", "-per-"}) {
    if (const std::size_t at = word.find(per); at != std::string::npos) {
      return unit.replace(at, per.size(), "/");
    }
  }
  constexpr std::array<std::pair<std::string_view, const char*>, 9> short_forms{
      {{"flops", "flop/s"},
       {"iops", "/s"},
       {"ops", "/s"},
       {"hz", "/s"},
       {"bps", "bit/s"},
       {"fps", "frame/s"},
       {"qps", "req/s"},
       {"rps", "req/s"},
       {"tps", "/s"}}};
  for (const auto& [ending, meaning] : short_forms) {
    if (word.ends_with(ending) && word.size() <= ending.size() + 1 &&
        word.find('/') == std::string::npos) {
      const char* whole = unit.ends_with("Bps") ? "B/s" : meaning;
      return unit.replace(word.size() - ending.size(), ending.size(), whole);
    }
  }
  return unit;
}

}  // namespace

std::optional<double> units_in_a_second(std::string_view unit) {
  static const std::map<std::string, double> known{
      {"s", 1},         {"sec", 1},       {"second", 1},         {"seconds", 1},
      {"ms", 1e3},      {"msec", 1e3},    {"milliseconds", 1e3}, {"us", 1e6},
      {"\u00b5s", 1e6}, {"\u03bcs", 1e6}, {"usec", 1e6},         {"microseconds", 1e6},
      {"ns", 1e9},      {"nsec", 1e9},    {"nanoseconds", 1e9}};
  const auto found = known.find(lower_case(unit.substr(0, unit.find_last_not_of('.') + 1)));
  return found != known.end() ? std::optional(found->second) : std::nullopt;
}

BaseUnit base_unit(std::string_view unit) {
  const std::string quotient = as_quotient(std::string(unit));
  const std::size_t slash = quotient.rfind('/');
  BaseUnit base = simple_unit(trim(std::string_view(quotient).substr(0, slash)));
  if (slash != std::string::npos) {
    const BaseUnit divisor = simple_unit(trim(std::string_view(quotient).substr(slash + 1)));
    base.name += divisor.name.empty() ? "" : '/' + divisor.name;
    base.multiple /= divisor.multiple;
  }
  return base;
}

bool is_rate(std::string_view unit) {
  const std::string base = base_unit(unit).name;
  return base.ends_with("/s") && base != "s/s";
}

}  // namespace twinbench::harness
