// A first look at a JSON file: enough to tell what it holds, and on which line each entry stands.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::harness {

struct JsonSpan {
  std::size_t line = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct JsonOutline {
  /// The text, with null for the bare NaN and Infinity that Google Benchmark writes.
  std::string strict;
  /// For each key of the outermost object, the objects in its list.
  std::map<std::string, std::vector<JsonSpan>> lists;
};

/// It takes any text, and leaves finding mistakes to the parser.
JsonOutline outline_json(std::string_view text);

/// The same JSON, without the white space between its parts.
std::string without_spaces(std::string_view text);

/// Copying a parsed value recurses, so depth without limit would overflow the stack.
inline constexpr std::size_t deepest_json = 64;

/// The parser can tell this through a callback, but then takes quadratic time over a long list.
bool is_nested_too_deep(std::string_view text);

/// Throws `std::invalid_argument` if it is.
void refuse_deep_json(std::string_view text);

}  // namespace twinbench::harness
