// Values as strict JSON, in which a number that is not finite is "nan", "inf" or "-inf". For
// source files only: the JSON library is slow to compile.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

#include "record/record.hpp"

namespace twinbench::harness {

using Json = nlohmann::ordered_json;

inline Json number_to_json(double number) {
  constexpr double exactly_whole = 0x1p53;
  if (number == std::floor(number) && std::abs(number) < exactly_whole) {
    return static_cast<std::int64_t>(number);
  }
  return std::isfinite(number) ? Json(number) : Json(format_number(number));
}

inline Json numbers_to_json(const std::vector<double>& numbers) {
  Json list = Json::array();
  for (const double number : numbers) {
    list.push_back(number_to_json(number));
  }
  return list;
}

inline Json value_to_json(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) {
    return *flag;
  }
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    return *integer;
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return number_to_json(*real);
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    return *text;
  }
  const auto* numbers = std::get_if<std::vector<double>>(&value);
  return numbers != nullptr ? numbers_to_json(*numbers) : Json();
}

inline Json values_to_json(const Values& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) {
    object[name] = value_to_json(value);
  }
  return object;
}

inline Json estimate_to_json(const Estimate& estimate) {
  return {{"median", number_to_json(estimate.median)},
          {"low", estimate.low ? number_to_json(*estimate.low) : Json()},
          {"high", estimate.high ? number_to_json(*estimate.high) : Json()}};
}

/// Throws `Json::exception`, or `std::invalid_argument` if the text is nested too deep.
Json parse_json(std::string_view text);

/// Null for any text that `parse_json` refuses.
Json parse_json_or_null(std::string_view text);

/// As a file has it. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json);

/// The same on one line, with no line break at its end.
std::string json_line(const Json& json);

/// A string literal that escapes every character outside ASCII.
std::string ascii_json_string(const std::string& text);

}  // namespace twinbench::harness
