// The operations of an expression, and what each means for plain numbers.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace twinbench::expression {

enum class Operation : std::uint8_t {
  constant,
  coordinate,
  varied,  // a number that each member of a batch has for itself
  add,
  subtract,
  multiply,
  divide,
  negate,
  less,
  less_or_equal,
  equal,
  unequal,
  choose,
  power,
  minimum,
  maximum,
  absolute,
  square_root,
  exponential,
  logarithm,
  sine,
  cosine,
  // Those that have no vectorised form of their own. They are told apart by their `Definition`.
  library,
};

/// An operation that the text can name, or that a symbol stands for.
struct Definition {
  std::string_view name;
  Operation operation;
  int arity;
  std::string_view cuda;  ///< in which $0, $1 and $2 are the arguments
  double (*evaluate)(const double* arguments);
};

std::span<const Definition> definitions();

/// Null if there is none.
const Definition* find_definition(std::string_view name);

}  // namespace twinbench::expression
