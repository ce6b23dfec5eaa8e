// Text from users and plugins, made safe to show, and suggestions for misspelt names.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::harness {

/// The offset of the first byte that is not valid UTF-8, or `npos`.
std::size_t find_invalid_utf8(std::string_view text);

/// `text` with control characters and invalid bytes spelt out as `\xNN`, so that it cannot drive
/// a terminal. Line breaks and tabs stay only if `keep_lines`.
std::string printable(std::string_view text, bool keep_lines = false);

/// `text` in single quotes, printable, and cut short if it is long.
std::string quote(std::string_view text);

std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

/// The number that `text` starts with, after any white space; 0 if there is none. It is for what
/// the system writes, such as "  1024 kB" or "max", and takes no notice of the locale.
template <class Number>
Number leading_number(std::string_view text) {
  text = trim(text);
  Number number{};
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The parts of `text` that spaces separate.
std::vector<std::string> split_words(std::string_view text);

/// `text` in lines of at most `width` bytes, broken at spaces. A longer word stays whole.
std::vector<std::string> break_lines(std::string_view text, std::size_t width);

/// Whether `text` is letters, digits and underscores, and does not start with a digit.
bool is_name(std::string_view text);

/// Whether the name of a case or a series matches a shell pattern. A case with every value at its
/// default has no third part in its name, and still matches "problem/cpu/*".
bool matches_glob(const std::string& glob, const std::string& name);

/// Whether `name` matches one of the globs of --only. Without any, every name is selected.
bool is_selected(const std::string& name, const std::vector<std::string>& globs);

/// The end of an error about the unknown name `given`: the nearest valid name, or all of them.
std::string suggest(std::string_view given, const std::vector<std::string>& valid);

/// "1 case", "2 cases".
std::string count_of(std::size_t count, std::string_view noun);

/// "1,3-5", for numbers in rising order.
std::string format_ranges(const std::vector<std::int64_t>& numbers);

/// `word` as a POSIX shell takes it literally.
std::string shell_word(std::string_view word);

template <class Range>
std::vector<std::string> names_of(const Range& named) {
  std::vector<std::string> names;
  names.reserve(named.size());
  for (const auto& entry : named) {
    names.push_back(entry.name);
  }
  return names;
}

/// The entry of `named` that is called `name`, or null.
template <class Range>
auto* find_by_name(Range& named, std::string_view name) {
  for (auto& entry : named) {
    if (entry.name == name) {
      return &entry;
    }
  }
  return static_cast<decltype(&*named.begin())>(nullptr);
}

}  // namespace twinbench::harness
