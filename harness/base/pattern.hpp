// Regular expressions. They are here alone, since <regex> adds seconds to each file that uses it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace twinbench::harness {

/// What a pattern matched, and then each of its groups. A group that took no part is empty.
using Groups = std::vector<std::string>;

class Pattern {
 public:
  /// In the syntax of ECMAScript.
  explicit Pattern(const char* expression);

  [[nodiscard]] std::optional<Groups> first_in(const std::string& text) const;
  [[nodiscard]] std::vector<Groups> all_in(const std::string& text) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace twinbench::harness
