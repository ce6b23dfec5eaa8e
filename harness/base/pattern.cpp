#include "base/pattern.hpp"

#include <regex>

namespace twinbench::harness {

struct Pattern::Compiled : std::regex {
  using std::regex::basic_regex;
};

Pattern::Pattern(const char* expression) : compiled_(std::make_shared<Compiled>(expression)) {}

std::optional<Groups> Pattern::first_in(const std::string& text) const {
  if (std::smatch match; std::regex_search(text, match, *compiled_)) {
    return Groups(match.begin(), match.end());
  }
  return std::nullopt;
}

std::vector<Groups> Pattern::all_in(const std::string& text) const {
  std::vector<Groups> found;
  for (std::sregex_iterator match(text.begin(), text.end(), *compiled_), end; match != end;
       ++match) {
    found.emplace_back(match->begin(), match->end());
  }
  return found;
}

}  // namespace twinbench::harness
