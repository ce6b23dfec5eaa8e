#include "base/value.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <array>
#include <cmath>
#include <iomanip>

#include "base/digest.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::string format_text(const std::string& text) {
  if (!text.empty() && text.find_first_of(",=\"\\") == std::string::npos) {
    return printable(text);
  }
  return printable(fmt::format("{}", fmt::streamed(std::quoted(text))));
}

std::string format_vector(const std::vector<double>& numbers) {
  constexpr std::size_t longest_listed = 8;
  constexpr std::size_t digest_letters = 12;
  if (numbers.size() > longest_listed) {
    return fmt::format("[{}#{}]", numbers.size(),
                       digest_bytes(std::as_bytes(std::span(numbers))).substr(0, digest_letters));
  }
  std::vector<std::string> parts;
  parts.reserve(numbers.size());
  for (const double number : numbers) {
    parts.push_back(format_number(number));
  }
  return parts.size() == 1 ? parts[0] : "[" + join(parts, ";") + "]";
}

}  // namespace

std::string format_number(double number) {
  if (number == std::floor(number) && std::abs(number) < 1e15) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  return std::isnan(number) ? "nan" : fmt::format("{}", number);
}

std::string format_value(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) {
    return *flag ? "true" : "false";
  }
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    return std::to_string(*integer);
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return format_number(*real);
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    return format_text(*text);
  }
  const auto* numbers = std::get_if<std::vector<double>>(&value);
  return numbers != nullptr ? format_vector(*numbers) : "none";
}

std::string format_values(const Values& values, std::string_view separator) {
  std::string text;
  for (const auto& [name, value] : values) {
    text.append(text.empty() ? "" : separator).append(name).append("=").append(format_value(value));
  }
  return text;
}

std::string_view kind_name(std::int32_t kind) {
  constexpr std::array<std::string_view, 8> names{"",       "bool", "integer", "real",
                                                  "choice", "text", "file",    "vector"};
  return kind > 0 && kind < std::ssize(names) ? names.at(kind) : "";
}

}  // namespace twinbench::harness
