#include "spec/expression.hpp"

#include <fmt/format.h>
#include <muParser.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <numbers>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

constexpr std::size_t longest_expression = 1024;

/// muParser's own pi has only 12 digits where GCC has built it.
void define_language(mu::Parser& parser) {
  parser.ClearConst();
  parser.DefineConst("pi", std::numbers::pi);
  parser.DefineConst("e", std::numbers::e);
  parser.DefineFun("floor", +[](double x) { return std::floor(x); });
  parser.DefineFun("ceil", +[](double x) { return std::ceil(x); });
  parser.DefineOprt("%", +[](double x, double y) { return std::fmod(x, y); }, mu::prMUL_DIV);
  parser.DefineInfixOprt("!", +[](double x) { return x == 0 ? 1.0 : 0.0; });
}

/// Throws `mu::ParserError`. A comma would otherwise give the last of several values.
double single_value(const mu::Parser& parser) {
  const double value = parser.Eval();
  if (parser.GetNumResults() != 1) {
    throw mu::ParserError("it has a comma outside a function's brackets");
  }
  return value;
}

/// Splits at each && outside brackets, unless a looser operator joins the parts.
std::vector<std::string> conjuncts(const std::string& text) {
  std::vector<std::string> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
    if (depth == 0 && (text[at] == '|' || text[at] == '?')) {
      return {text};
    }
    if (depth == 0 && text.compare(at, 2, "&&") == 0) {
      parts.push_back(text.substr(start, at - start));
      start = ++at + 1;
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

}  // namespace

/// muParser has only numbers, so each choice is known by its place among them all.
class ChoiceNumbers {
 public:
  explicit ChoiceNumbers(const std::vector<Parameter>& declared) {
    for (const Parameter& parameter : declared) {
      names.insert(names.end(), parameter.choices.begin(), parameter.choices.end());
    }
  }

  /// From 1, and 0 for anything else.
  [[nodiscard]] double of(const std::string& choice) const {
    const auto found = std::ranges::find(names, choice);
    return found == names.end() ? 0 : static_cast<double>(found - names.begin() + 1);
  }

  std::vector<std::string> names;
};

namespace {

/// Replaces the choices by their numbers, and the words for logic by muParser's signs.
std::string in_parser_terms(const Node& node, const std::vector<Parameter>& declared) {
  static const Pattern token(R"re(('[^']*'|"[^"]*")|[0-9.]+\w*|\w+|[=<>!]?=|\*\*|[^])re");
  const std::map<std::string, std::string> words{
      {"and", "&&"}, {"or", "||"}, {"true", "1"}, {"false", "0"}, {"**", "^"}};
  const ChoiceNumbers choices(declared);
  const std::string& text = node.scalar("where");
  std::string result;
  for (const Groups& match : token.all_in(text)) {
    const std::string& word = match[0];
    const bool quoted = !match[1].empty();
    const std::string choice = quoted ? word.substr(1, word.size() - 2) : word;
    if (word == "=") {
      node.where.refuse("where compares with ==, not with =");
    }
    if (quoted && choices.of(choice) == 0) {
      node.where.refuse(fmt::format("where: nothing has the choice {}{}", quote(choice),
                                    suggest(choice, choices.names)));
    }
    if (quoted || (is_name(word) && choices.of(word) > 0 && !find_by_name(declared, word))) {
      result += format_number(choices.of(choice));
    } else if (is_name(word) || word == "**") {
      result += words.contains(word) ? words.at(word) : word;
    } else {
      std::ranges::remove_copy(word, std::back_inserter(result), '_');
    }
  }
  return result;
}

}  // namespace

std::optional<double> evaluate_constant(const std::string& text) {
  // A range such as 1-10, or a date, is more likely than a subtraction.
  const bool is_dashed = text.find_first_not_of("0123456789-") == std::string::npos;
  if (is_dashed || text.size() > longest_expression ||
      text.find_first_of("<>=") != std::string::npos) {
    return std::nullopt;
  }
  try {
    mu::Parser parser;
    define_language(parser);
    parser.SetExpr(boost::replace_all_copy(text, "**", "^"));
    const double value = single_value(parser);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  } catch (const mu::ParserError&) {
    return std::nullopt;
  }
}

struct Condition::Formula {
  ChoiceNumbers choices;
  mu::Parser parser{};
  std::map<std::string, double> variables{};
  std::mutex in_use{};  // a plan is made on two threads
};

std::vector<Condition> Condition::parse(const Node& node, const std::vector<Parameter>& declared) {
  if (node.text.size() > longest_expression) {
    node.where.refuse(fmt::format("where has more than {} characters", longest_expression));
  }
  std::vector<Condition> conditions;
  for (const std::string& part : conjuncts(in_parser_terms(node, declared))) {
    const std::shared_ptr<Formula> formula(new Formula{ChoiceNumbers(declared)});
    mu::Parser& parser = formula->parser;
    try {
      define_language(parser);
      if (find_by_name(declared, "e") != nullptr || find_by_name(declared, "pi") != nullptr) {
        parser.ClearConst();
      }
      parser.SetExpr(part);
      for (const auto& [name, unused] : mu::varmap_type(parser.GetUsedVar())) {
        const Parameter* named = find_by_name(declared, name);
        if (named == nullptr) {
          node.where.refuse(fmt::format("where: there is no parameter or setting {}{}", quote(name),
                                        suggest(name, names_of(declared))));
        }
        if (named->kind > TWINBENCH_CHOICE) {
          node.where.refuse(
              fmt::format("where takes numbers, bools and choices, and {} is of kind {}", name,
                          kind_name(named->kind)));
        }
        parser.DefineVar(name, &formula->variables[name]);
      }
      single_value(parser);
    } catch (const mu::ParserError& error) {
      node.where.refuse(
          fmt::format("where: cannot read {}: {}", quote(trim(part)), printable(error.GetMsg())));
    }
    conditions.push_back(Condition(formula));
  }
  return conditions;
}

bool Condition::allows(const Values& first, const Values& second) const {
  const std::scoped_lock lock(formula_->in_use);
  for (auto& [name, number] : formula_->variables) {
    const Values& values = first.contains(name) ? first : second;
    if (!values.contains(name)) {
      return true;
    }
    number = std::visit(
        [&]<class Kind>(const Kind& value) {
          if constexpr (std::is_same_v<Kind, std::string>) {
            return formula_->choices.of(value);
          } else if constexpr (std::is_arithmetic_v<Kind>) {
            return static_cast<double>(value);
          }
          return 0.0;
        },
        values.at(name));
  }
  return formula_->parser.Eval() != 0;
}

}  // namespace twinbench::harness
