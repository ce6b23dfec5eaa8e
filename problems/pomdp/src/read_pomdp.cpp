// The grammar of a .pomdp file. docs/pomdp.md describes it.
#include <twinbench/pomdp/read.hpp>

#include <algorithm>
#include <map>

#include "require.hpp"
#include "rules.hpp"
#include "tokens.hpp"

namespace twinbench::pomdp {
namespace detail {
namespace {

/// The states, the actions or the observations.
struct Axis {
  const char* plural;
  const char* one;
  std::size_t most;
  std::uint32_t size = 0;
  std::vector<std::string_view> names{};
  std::map<std::string_view, std::uint32_t> numbers{};

  [[nodiscard]] std::string name(std::uint32_t index) const {
    return names.empty() ? std::to_string(index) : quoted(names[index]);
  }
};

class PomdpParser {
 public:
  PomdpParser(std::string_view text, const std::string& name, std::optional<double> discount)
      : tokens_(text, name), fallback_(discount) {}

  SparseModel parse() {
    while (!tokens_.peek().empty()) {
      statement();
    }
    if (!given_.contains("discount")) {
      if (!fallback_) {
        tokens_.fail_at(tokens_.line(), "the file has no 'discount:', and none was given with it");
      }
      model_.discount = *fallback_;
    }
    for (const char* keyword : {"states", "actions", "observations"}) {
      if (!given_.contains(keyword)) {
        tokens_.fail_at(tokens_.line(), std::string("the file has no '") + keyword + ":'");
      }
    }
    model_.states = static_cast<int>(states_.size);
    model_.actions = static_cast<int>(actions_.size);
    model_.observations = static_cast<int>(observations_.size);
    model_.action_names.assign(actions_.names.begin(), actions_.names.end());
    if (model_.start.empty()) {
      start_among({}, false);
    }
    const auto name_row = [&](std::uint32_t action, std::uint32_t state) {
      return "action " + actions_.name(action) + " and state " + states_.name(state);
    };
    model_.transitions =
        resolve_distributions(std::move(transitions_), 'T', model_, tokens_, name_row);
    model_.sensor = resolve_distributions(std::move(sensor_), 'O', model_, tokens_, name_row);
    model_.rewards = resolve_rewards(std::move(rewards_), model_, tokens_);
    for (double& reward : model_.rewards.elements) {
      reward = costs_ ? 0 - reward : reward;
    }
    return std::move(model_);
  }

 private:
  /// Whether the next word begins a statement, and so ends a list.
  [[nodiscard]] bool at_statement() const {
    const std::string_view second = tokens_.peek_second();
    return tokens_.peek().empty() || second == ":" ||
           (tokens_.peek() == "start" && (second == "include" || second == "exclude"));
  }

  void statement() {
    line_ = static_cast<std::uint32_t>(tokens_.line());
    const std::string_view keyword = tokens_.peek();
    constexpr std::array keywords{"T",      "O",      "R",       "start",       "discount",
                                  "values", "states", "actions", "observations"};
    if (std::find(keywords.begin(), keywords.end(), keyword) == keywords.end()) {
      tokens_.expected(
          std::string("discount, values, states, actions, observations, start, T, O ") +
          (as_number(keyword) ? "or R after the last entry's numbers" : "or R"));
    }
    tokens_.take();
    const bool includes = keyword == "start" && tokens_.accept("include");
    const bool excludes = keyword == "start" && !includes && tokens_.accept("exclude");
    if (!tokens_.accept(":")) {
      tokens_.expected("':' after " + quoted(keyword));
    }
    if (keyword.size() > 1 && !given_.emplace(keyword, line_).second) {
      fail(quoted(keyword) + " was already given on line " + std::to_string(given_[keyword]));
    }

    if (keyword == "T") {
      distribution(transitions_, states_);
    } else if (keyword == "O") {
      distribution(sensor_, observations_);
    } else if (keyword == "R") {
      reward();
    } else if (keyword == "start") {
      require_declared(states_);
      includes || excludes ? start_among(state_list(), includes) : start();
    } else if (keyword == "discount") {
      model_.discount = number("a discount from 0 to 1", 0, 1);
    } else if (keyword == "values") {
      values();
    } else if (keyword == "states") {
      declare(states_);
    } else {
      declare(keyword == "actions" ? actions_ : observations_);
    }
  }

  [[noreturn]] void fail(const std::string& cause) const { tokens_.fail_at(line_, cause); }

  void require_declared(const Axis& axis) const {
    if (axis.size == 0) {
      fail(std::string("'") + axis.plural + ":' must come before this");
    }
  }

  void values() {
    costs_ = tokens_.accept("cost") || tokens_.accept("costs");
    if (!costs_ && !tokens_.accept("reward") && !tokens_.accept("rewards")) {
      tokens_.expected("reward or cost");
    }
  }

  void declare(Axis& axis) {
    std::optional<std::uint64_t> count = as_count(tokens_.peek());
    if (count) {
      tokens_.take();
    }
    while (!count && !at_statement() && axis.names.size() <= axis.most) {
      const std::string_view name = tokens_.peek();
      if (as_number(name) || name == "*" || name == ":" || name.find(',') != std::string::npos) {
        tokens_.expected(std::string("a count of ") + axis.plural +
                         ", or names with spaces between them");
      }
      if (!axis.numbers.emplace(name, axis.names.size()).second) {
        tokens_.fail_at(tokens_.line(), quoted(name) + " names two " + axis.plural);
      }
      axis.names.push_back(tokens_.take());
    }
    count = count.value_or(axis.names.size());
    if (*count == 0 || *count > axis.most) {
      fail(std::string("there must be 1 to ") + std::to_string(axis.most) + ' ' + axis.plural);
    }
    axis.size = static_cast<std::uint32_t>(*count);
    if (std::size_t{states_.size} * actions_.size > max_rows) {
      fail("the model is too large: states times actions may be at most " +
           std::to_string(max_rows));
    }
  }

  /// A number, whose sign may stand apart, or nothing if the next words are not one in range.
  std::optional<double> try_number(double low, double high) {
    Tokens ahead = tokens_;
    const bool negative = ahead.accept("-");
    const bool sign_apart = negative || ahead.accept("+");
    const std::string_view word = ahead.take();
    const std::optional<double> size = as_number(word);
    const double value = (negative ? -1 : 1) * size.value_or(0);
    if (!size || (sign_apart && (word[0] == '-' || word[0] == '+')) || value < low ||
        value > high) {
      return std::nullopt;
    }
    tokens_ = ahead;
    return value;
  }

  /// `wanted` describes it; it is number `index` of `count`.
  double number(const char* wanted, double low, double high, std::size_t index = 0,
                std::size_t count = 1) {
    const std::optional<double> value = try_number(low, high);
    if (!value) {
      tokens_.expected(wanted + (count == 1 ? ""
                                            : " (number " + std::to_string(index + 1) + " of " +
                                                  std::to_string(count) + " for line " +
                                                  std::to_string(line_) + ')'));
    }
    return *value;
  }

  double probability(std::size_t index = 0, std::size_t count = 1) {
    return number("a probability from 0 to 1", 0, 1.00001, index, count);
  }

  /// Appends those that are not 0 of the row numbered `row` among `rows`.
  void probabilities(std::vector<Entry>& entries, std::size_t columns, std::size_t row = 0,
                     std::size_t rows = 1) {
    for (std::uint32_t column = 0; column < columns; ++column) {
      if (const double value = probability(row * columns + column, rows * columns); value > 0) {
        entries.push_back({column, value});
      }
    }
  }

  std::uint32_t reference(const Axis& axis) {
    require_declared(axis);
    const std::string_view word = tokens_.peek();
    const auto named = axis.numbers.find(word);
    const std::uint64_t index =
        named != axis.numbers.end() ? named->second : as_count(word).value_or(axis.size);
    if (word != "*" && index >= axis.size) {
      tokens_.expected(std::string(axis.one) + " (" + (axis.names.empty() ? "" : "a name, ") +
                       "0 to " + std::to_string(axis.size - 1) + " or *)");
    }
    return tokens_.take() == "*" ? every : static_cast<std::uint32_t>(index);
  }

  /// Reads references into `key` for as long as colons join them, and returns how many. Some files
  /// have one more colon, before the values.
  std::size_t references(std::initializer_list<const Axis*> axes,
                         std::array<std::uint32_t, 4>& key) {
    std::size_t count = 0;
    for (const Axis* axis : axes) {
      require_declared(*axis);
      key[count++] = every;
    }
    count = 0;
    for (const Axis* axis : axes) {
      const std::string_view word = tokens_.peek();
      const bool is_value = (as_number(word) && !as_count(word)) || word == "-" || word == "+" ||
                            word == "uniform" || word == "identity" || word == "reset";
      if (count > 0 && is_value && !axis->numbers.contains(word)) {
        break;
      }
      key[count++] = reference(*axis);
      if (!tokens_.accept(":")) {
        break;
      }
    }
    return count;
  }

  void distribution(Rules& rules, const Axis& columns) {
    Rule rule{.line = line_};
    const std::size_t given = references({&actions_, &states_, &columns}, rule.key);
    const bool is_transition = &columns == &states_;
    if (given == 3) {
      rule.number = probability();
    } else if (tokens_.accept("uniform")) {
      rule.number = 1.0 / columns.size;
    } else if (columns.size == states_.size && tokens_.accept("identity")) {
      rule.form = Form::identity;
    } else if (is_transition && tokens_.accept("reset")) {
      rule.form = Form::reset;
    } else {
      const std::uint32_t rows = given == 1 ? states_.size : 1;
      for (std::uint32_t row = 0; row < rows; ++row) {
        rule.key[1] = given == 1 ? row : rule.key[1];
        rule.form = Form::list;
        rule.list = static_cast<std::uint32_t>(rules.lists.size());
        rule.line = static_cast<std::uint32_t>(tokens_.line());
        probabilities(rules.lists.elements, columns.size, row, rows);
        rules.lists.end_row();
        rules.add(rule);
      }
      return;
    }
    rules.add(rule);
  }

  void reward() {
    Rule rule{.line = line_};
    const std::size_t given = references({&actions_, &states_, &states_, &observations_}, rule.key);
    if (given == 1) {
      tokens_.expected("':' and a state, which a reward needs");
    }
    const std::size_t arrivals = given == 2 ? states_.size : 1;
    const std::size_t columns = given == 4 ? 1 : observations_.size;
    for (std::uint32_t arrival = 0; arrival < arrivals; ++arrival) {
      rule.key[2] = given == 2 ? arrival : rule.key[2];
      for (std::uint32_t column = 0; column < columns; ++column) {
        const double before = rule.number;
        const double value = number("a reward of at most 1e30 in size", -max_reward, max_reward,
                                    arrival * columns + column, arrivals * columns);
        // A row is kept as its first value for every observation, and the exceptions.
        if (column == 0) {
          rule.number = value;
          rewards_.add(rule);
        } else if (value != before) {
          rewards_.add({.key = {rule.key[0], rule.key[1], rule.key[2], column},
                        .number = value,
                        .line = line_});
        }
      }
    }
  }

  std::vector<std::uint32_t> state_list() {
    std::vector<std::uint32_t> states;
    do {
      states.push_back(reference(states_));
    } while (!at_statement());
    return states;
  }

  /// Uniform over the states that are `listed`, or over those that are not.
  void start_among(const std::vector<std::uint32_t>& listed, bool inside) {
    std::vector<bool> is_listed(states_.size, std::count(listed.begin(), listed.end(), every) > 0);
    for (const std::uint32_t state : listed) {
      is_listed[state == every ? 0 : state] = true;
    }
    const auto count = std::count(is_listed.begin(), is_listed.end(), inside);
    if (count == 0) {
      fail("this leaves no state to start in");
    }
    for (std::uint32_t state = 0; state < states_.size; ++state) {
      if (is_listed[state] == inside) {
        model_.start.push_back({state, 1.0 / static_cast<double>(count)});
      }
    }
  }

  void start() {
    if (!states_.numbers.contains("uniform") && tokens_.accept("uniform")) {
      return;
    }
    const std::string_view first = tokens_.peek();
    const bool is_index = as_count(first).has_value() && !as_number(tokens_.peek_second()) &&
                          (states_.size > 1 || as_count(first) == 0);
    if (is_index || (!as_number(first) && first != "+")) {
      start_among(state_list(), true);
      return;
    }
    probabilities(model_.start, states_.size);
    if (const double sum = renormalise(model_.start); !is_near_one(sum)) {
      fail("the start's probabilities sum to " + to_text(sum) + ", not 1");
    }
  }

  Tokens tokens_;
  std::optional<double> fallback_;
  std::uint32_t line_ = 0;                           // of the statement being read
  std::map<std::string_view, std::uint32_t> given_;  // the lines of those that may not repeat
  Axis states_{"states", "a state", max_rows};
  Axis actions_{"actions", "an action", std::size_t{1} << 16};
  Axis observations_{"observations", "an observation", max_rows};
  bool costs_ = false;
  Rules transitions_;
  Rules sensor_;
  Rules rewards_;
  SparseModel model_;
};

}  // namespace
}  // namespace detail

SparseModel parse_pomdp(std::string_view text, const std::string& name,
                        std::optional<double> discount) {
  return detail::PomdpParser(text, name, discount).parse();
}

SparseModel read_pomdp(const std::string& path, std::optional<double> discount) {
  return parse_pomdp(detail::read_text(path), path, discount);
}

}  // namespace twinbench::pomdp
