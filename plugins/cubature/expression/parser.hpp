// From an expression's text to its tree. Nothing of the text goes further.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include "operation.hpp"

namespace twinbench::expression {

inline constexpr std::size_t max_length = 4096;
inline constexpr int max_nesting = 64;
inline constexpr int max_constants = 32;

/// Its message begins with the column.
class Error : public std::runtime_error {
 public:
  Error(std::size_t offset, const std::string& problem)
      : std::runtime_error("column " + std::to_string(offset + 1) +
                           " of the expression: " + problem),
        column_(offset + 1) {}

  [[nodiscard]] std::size_t column() const { return column_; }

 private:
  std::size_t column_;
};

struct Node {
  enum class Kind : std::uint8_t { number, dimensions, x, a, u, i, p, call, sum, product };

  Kind kind;
  std::size_t offset;  ///< in the text
  double number = 0;
  int axis = -1;      ///< of x, a or u, from 0; or -1 for that of the enclosing sum or product
  int constant = -1;  ///< which of `p`, from 0
  const Definition* definition = nullptr;
  std::array<int, 3> children{};
};

/// Children come before their parents, and the root is last.
using Tree = std::vector<Node>;

/// Throws `Error`.
Tree parse(std::string_view text);

/// The number of dimensions that a tree implies: its highest axis, or 0 if it does not say.
int implied_dimensions(const Tree& tree);

}  // namespace twinbench::expression
