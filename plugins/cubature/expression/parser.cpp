// comparison = terms [("<" | "<=" | ">" | ">=" | "==" | "!=") terms]
// terms      = factors {("+" | "-") factors}
// factors    = signed {("*" | "/") signed}
// signed     = ("+" | "-") signed | atom [("^" | "**") signed]
// atom       = number | name | name "(" comparison {"," comparison} ")" | "(" comparison ")"
#include "parser.hpp"

#include <twinbench/cubature/detail/geometry.hpp>

#include <algorithm>
#include <charconv>
#include <numbers>

namespace twinbench::expression {
namespace {

using Kind = Node::Kind;

bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

bool is_letter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         character == '_';
}

std::string function_names() {
  std::string names = "sum, prod";
  for (const Definition& definition : definitions()) {
    if (is_letter(definition.name.front())) {
      names.append(", ").append(definition.name);
    }
  }
  return names;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Tree parse() && {
    comparison();
    if (skip_spaces(); at_ < text_.size()) {
      fail_expecting("an operator such as * or the end");
    }
    return std::move(tree_);
  }

 private:
  void skip_spaces() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

  bool take(std::string_view symbol) {
    skip_spaces();
    const bool found = text_.substr(at_).starts_with(symbol);
    at_ += found ? symbol.size() : 0;
    return found;
  }

  [[noreturn]] void fail_expecting(const std::string& wanted) const {
    std::string found = "the end";
    if (at_ < text_.size()) {
      const char next = text_[at_];
      found = next > ' ' && next <= '~' ? std::string{'\'', next, '\''}
                                        : "a character that is not printable ASCII";
    }
    throw Error(at_, "expected " + wanted + ", but found " + found);
  }

  int add(const Node& node) {
    tree_.push_back(node);
    return static_cast<int>(tree_.size()) - 1;
  }

  int call(std::string_view name, int first, int second = 0) {
    return add({.kind = Kind::call,
                .offset = tree_[first].offset,
                .definition = find_definition(name),
                .children = {first, second}});
  }

  int comparison() {
    int left = terms();
    bool compared = false;
    for (;;) {
      constexpr std::array<std::string_view, 6> symbols{"<=", ">=", "==", "!=", "<", ">"};
      const auto symbol =
          std::find_if(symbols.begin(), symbols.end(), [this](auto one) { return take(one); });
      if (symbol == symbols.end()) {
        return left;
      }
      if (compared) {
        throw Error(at_ - symbol->size(), "comparisons do not chain; write (a < b) * (b < c)");
      }
      compared = true;
      const int right = terms();
      left = symbol->front() == '>' ? call(*symbol == ">" ? "<" : "<=", right, left)
                                    : call(*symbol, left, right);
    }
  }

  int terms() {
    int left = factors();
    while (take("+") || take("-")) {
      const std::string_view symbol = text_.substr(at_ - 1, 1);
      left = call(symbol, left, factors());
    }
    return left;
  }

  int factors() {
    int left = signed_power();
    while (take("*") || take("/")) {
      const std::string_view symbol = text_.substr(at_ - 1, 1);
      left = call(symbol, left, signed_power());
    }
    return left;
  }

  /// Every cycle of the grammar passes through here.
  int signed_power() {
    if (skip_spaces(); depth_++ > max_nesting) {
      throw Error(at_, "it is nested more than " + std::to_string(max_nesting) + " deep");
    }
    int node = 0;
    if (take("-")) {
      node = call("0-", signed_power());
    } else if (take("+")) {
      node = signed_power();
    } else if (node = atom(); take("^") || take("**")) {
      node = call("pow", node, signed_power());
    }
    --depth_;
    return node;
  }

  int atom() {
    if (take("(")) {
      const int inner = comparison();
      if (!take(")")) {
        fail_expecting("an operator or ')'");
      }
      return inner;
    }
    const std::size_t start = at_;
    if (at_ < text_.size() && (is_digit(text_[at_]) || text_[at_] == '.')) {
      return number();
    }
    while (at_ < text_.size() && (is_letter(text_[at_]) || is_digit(text_[at_]))) {
      ++at_;
    }
    if (at_ == start) {
      fail_expecting("a number, a name or '('");
    }
    const std::string name(text_.substr(start, at_ - start));
    if (name == "sum" || name == "prod" || find_definition(name) != nullptr) {
      return function(name, start);
    }
    if (take("(")) {
      throw Error(start, "there is no function '" + name + "'; there are " + function_names());
    }
    return variable(name, start);
  }

  int number() {
    Node node{.kind = Kind::number, .offset = at_};
    const auto [end, status] =
        std::from_chars(&text_[at_], text_.data() + text_.size(), node.number);
    if (status != std::errc{}) {
      throw Error(at_, status == std::errc::result_out_of_range
                           ? "this number is outside the range of a double"
                           : "this is not a number");
    }
    at_ = end - text_.data();
    return add(node);
  }

  int function(const std::string& name, std::size_t start) {
    Node node{.kind = Kind::call, .offset = start, .definition = find_definition(name)};
    const bool over_axes = node.definition == nullptr;
    if (over_axes) {
      node.kind = name == "sum" ? Kind::sum : Kind::product;
    }
    if (!take("(")) {
      fail_expecting("'(' after " + name);
    }
    const int arity = over_axes ? 1 : node.definition->arity;
    const std::string takes =
        "; " + name + " takes " + std::to_string(arity) + (arity == 1 ? " argument" : " arguments");
    open_sums_ += over_axes ? 1 : 0;
    for (int index = 0; index < arity; ++index) {
      node.children[index] = comparison();
      const bool last = index + 1 == arity;
      if (take(last ? "," : ")")) {
        throw Error(at_ - 1, (last ? "too many arguments" : "too few arguments") + takes);
      }
      if (!take(last ? ")" : ",")) {
        fail_expecting(last ? "an operator or ')'" : "an operator or ','");
      }
    }
    open_sums_ -= over_axes ? 1 : 0;
    return add(node);
  }

  int variable(const std::string& name, std::size_t start) {
    if (name == "pi" || name == "e") {
      return add({Kind::number, start, name == "pi" ? std::numbers::pi : std::numbers::e});
    }
    if (name == "d") {
      return add({Kind::dimensions, start});
    }
    const std::size_t letter = std::string_view("xaui").find(name.front());
    const std::string_view index = std::string_view(name).substr(1);
    if (name.front() == 'p' && !index.empty() && std::ranges::all_of(index, is_digit)) {
      int number = 0;
      std::from_chars(index.data(), index.data() + index.size(), number);
      if (number < 1 || number > max_constants) {
        throw Error(start, "constants are numbered from 1 to 32, so there is no " + name);
      }
      return add({.kind = Kind::p, .offset = start, .constant = number - 1});
    }
    if (letter == std::string_view::npos || !std::ranges::all_of(index, is_digit) ||
        (name.front() == 'i' && !index.empty())) {
      throw Error(start,
                  "there is no name '" + name +
                      "'; there are x1, a1, u1, p1 and so on, d, pi and e, and within sum() or "
                      "prod() x, a, u and i");
    }
    Node node{std::array{Kind::x, Kind::a, Kind::u, Kind::i}[letter], start};
    if (index.empty() && open_sums_ == 0) {
      throw Error(start, "'" + name +
                             "' means the current axis of sum() or prod(), and is outside " +
                             "both; the first coordinate is x1");
    }
    if (!index.empty()) {
      int axis = 0;
      std::from_chars(index.data(), index.data() + index.size(), axis);
      if (axis < 1 || axis > cubature::max_dimensions) {
        throw Error(start, "axes are numbered from 1 to 30, so there is no " + name);
      }
      node.axis = axis - 1;
    }
    return add(node);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  int depth_ = 0;
  int open_sums_ = 0;
  Tree tree_;
};

}  // namespace

Tree parse(std::string_view text) {
  if (text.size() > max_length) {
    throw Error(max_length, "it is longer than " + std::to_string(max_length) + " characters");
  }
  return Parser(text).parse();
}

int implied_dimensions(const Tree& tree) {
  int highest = 0;
  for (const Node& node : tree) {
    if (node.kind == Kind::sum || node.kind == Kind::product || node.kind == Kind::dimensions) {
      return 0;
    }
    highest = std::max(highest, node.axis + 1);
  }
  return highest;
}

}  // namespace twinbench::expression
