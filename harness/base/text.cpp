#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>
#include <utf8.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <numeric>

namespace twinbench::harness {
namespace {

std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == right[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::size_t find_invalid_utf8(std::string_view text) {
  return utf8::find_invalid(text);
}

std::string printable(std::string_view text, bool keep_lines) {
  const auto is_shown = [&](char32_t code) {
    const bool is_control = code < U' ' || (code >= U'\x7f' && code <= U'\x9f');
    return !is_control || (keep_lines && (code == U'\n' || code == U'\t'));
  };
  constexpr std::size_t longest_character = 4;
  std::string result;
  while (!text.empty()) {
    const auto* end = text.begin();
    if (find_invalid_utf8(text.substr(0, longest_character)) > 0 &&
        is_shown(utf8::next(end, text.end()))) {
      result.append(text.begin(), end);
      text = {end, text.end()};
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    }
  }
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 120;
  return "'" + printable(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

std::string lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(space)));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.emplace_back(text.substr(0, text.find(' ')));
  }
  return words;
}

std::vector<std::string> break_lines(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::size_t end = text.size() <= width ? text.size() : text.rfind(' ', width);
    end = std::min(end == std::string::npos ? text.find(' ') : end, text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

bool is_name(std::string_view text) {
  const std::string lowered = lower_case(text);
  return !text.empty() && (text[0] < '0' || text[0] > '9') &&
         lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

bool matches_glob(const std::string& glob, const std::string& name) {
  return glob == name || fnmatch(glob.c_str(), name.c_str(), 0) == 0 ||
         fnmatch(glob.c_str(), (name + '/').c_str(), 0) == 0;
}

bool is_selected(const std::string& name, const std::vector<std::string>& globs) {
  return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
           return matches_glob(glob, name);
         });
}

std::string suggest(std::string_view given, const std::vector<std::string>& valid) {
  if (valid.empty()) {
    return "; there are none";
  }
  const std::string lowered = lower_case(given);
  const auto distance = [&](const std::string& name) {
    return edit_distance(lowered, lower_case(name));
  };
  const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
  if (distance(nearest) <= std::max<std::size_t>(2, nearest.size() / 3)) {
    return fmt::format("; did you mean {}?", quote(nearest));
  }
  return "; choose from " + printable(join(valid, ", "));
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_ranges(const std::vector<std::int64_t>& numbers) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
      ++last;
    }
    text += fmt::format("{}{}", first > 0 ? "," : "", numbers[first]);
    text += last > first ? fmt::format("-{}", numbers[last]) : "";
  }
  return text;
}

std::string shell_word(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(word);
  }
  return '\'' + boost::replace_all_copy(std::string(word), "'", R"('\'')") + '\'';
}

}  // namespace twinbench::harness
