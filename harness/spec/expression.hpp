// Arithmetic in a spec: constants such as `2*pi`, and the conditions of `where`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/declarations.hpp"
#include "spec/yaml_tree.hpp"

namespace twinbench::harness {

/// The value of an expression of numbers, `pi`, `e` and the usual functions, if it is one and
/// finite.
std::optional<double> evaluate_constant(const std::string& text);

/// A condition on the parameters and settings of a case.
class Condition {
 public:
  /// Gives one for each part that `&&` joins, so that a case which lacks a setting is still held to
  /// the other parts. `declared` are those that it may name. Refuses anything else.
  static std::vector<Condition> parse(const Node& node, const std::vector<Parameter>& declared);

  /// False only if `first` and `second` together have all that it names, and it does not hold.
  [[nodiscard]] bool allows(const Values& first, const Values& second = {}) const;

 private:
  struct Formula;

  explicit Condition(std::shared_ptr<Formula> formula) : formula_(std::move(formula)) {}

  std::shared_ptr<Formula> formula_;
};

}  // namespace twinbench::harness
