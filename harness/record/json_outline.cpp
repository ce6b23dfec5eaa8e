#include "record/json_outline.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace twinbench::harness {
namespace {

/// The length of the string, with its quotes, that `text` starts with.
std::size_t string_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, text.size());
}

/// The length of the bare word for a number that is not finite that `text` starts with, or 0.
std::size_t bare_word_length(std::string_view text) {
  constexpr std::array<std::string_view, 8> words{"-Infinity", "Infinity", "-NaN", "NaN",
                                                  "-inf",      "inf",      "-nan", "nan"};
  const auto* found =
      std::ranges::find_if(words, [&](std::string_view word) { return text.starts_with(word); });
  return found == words.end() ? 0 : found->size();
}

}  // namespace

JsonOutline outline_json(std::string_view text) {
  JsonOutline outline;
  outline.strict.reserve(text.size());
  std::string open;  // the brackets around this place
  std::string_view last_string;
  std::vector<JsonSpan>* list = nullptr;
  std::size_t line = 1;
  while (!text.empty()) {
    const char letter = text[0];
    std::size_t length = 1;
    if (letter == ' ') {
      length = std::min(text.find_first_not_of(' '), text.size());
    } else if (letter == '"') {
      length = string_length(text);
      last_string = text.substr(1, std::max<std::size_t>(length, 2) - 2);
    } else if (letter == '\n' || (letter == '\r' && !text.starts_with("\r\n"))) {
      ++line;
    } else if (letter == ':' && open == "{") {
      list = &outline.lists[std::string(last_string)];
    } else if (letter == '{' || letter == '[') {
      open += letter;
      if (open == "{[{" && list != nullptr) {
        list->push_back({line, outline.strict.size(), outline.strict.size()});
      }
    } else if ((letter == '}' || letter == ']') && !open.empty()) {
      if (open == "{[{" && list != nullptr) {
        list->back().end = outline.strict.size() + 1;
      }
      open.pop_back();
    } else if (const std::size_t bare = letter == '-' || letter >= 'I' ? bare_word_length(text) : 0;
               bare > 0) {
      outline.strict += "null";
      text.remove_prefix(bare);
      continue;
    }
    outline.strict += text.substr(0, length);
    text.remove_prefix(length);
  }
  return outline;
}

std::string without_spaces(std::string_view text) {
  std::string kept;
  kept.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = text[0] == '"' ? string_length(text) : 1;
    if (length > 1) {
      kept += text.substr(0, length);
    } else if (text[0] > ' ') {
      kept += text[0];
    }
    text.remove_prefix(length);
  }
  return kept;
}

bool is_nested_too_deep(std::string_view text) {
  std::size_t depth = 0;
  while (!text.empty() && depth <= deepest_json) {
    const char letter = text[0];
    if (letter == '{' || letter == '[') {
      ++depth;
    } else if ((letter == '}' || letter == ']') && depth > 0) {
      --depth;
    }
    text.remove_prefix(letter == '"' ? string_length(text) : 1);
  }
  return depth > deepest_json;
}

void refuse_deep_json(std::string_view text) {
  if (is_nested_too_deep(text)) {
    throw std::invalid_argument("it is nested more than " + std::to_string(deepest_json) + " deep");
  }
}

}  // namespace twinbench::harness
