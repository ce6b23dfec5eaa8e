#include "program.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace twinbench::expression {
namespace {

/// Whole powers up to this are multiplied out.
constexpr double largest_whole_power = 64;

int arity_of(const Instruction& step) {
  return step.definition == nullptr ? 0 : step.definition->arity;
}

class Compiler {
 public:
  Compiler(const Tree& tree, std::span<const double> a, std::span<const double> u,
           const Constants& constants)
      : tree_(tree), a_(a), u_(u), constants_(constants), reductions_(tree.size(), -1) {}

  /// The steps, of which the one returned gives the node's value on `axis`.
  int lower(int index, int axis) {
    const Node& node = tree_[index];
    if (steps_.size() > 4 * max_steps) {
      throw too_long(node.offset);
    }
    if (node.axis >= std::ssize(a_)) {
      throw Error(node.offset, "there is no axis " + std::to_string(node.axis + 1) + " in " +
                                   std::to_string(a_.size()) + " dimensions");
    }
    axis = node.axis >= 0 ? node.axis : axis;
    switch (node.kind) {
      case Node::Kind::number:
        return constant(node.number);
      case Node::Kind::dimensions:
        return constant(static_cast<double>(a_.size()));
      case Node::Kind::x:
        return intern({.operation = Operation::coordinate, .place = axis});
      case Node::Kind::a:
        return constant(a_[axis]);
      case Node::Kind::u:
        return constant(u_[axis]);
      case Node::Kind::i:
        return constant(axis + 1);
      case Node::Kind::p:
        return given_constant(node);
      case Node::Kind::call: {
        std::array<int, 3> arguments{};
        for (int at = 0; at < node.definition->arity; ++at) {
          arguments[at] = lower(node.children[at], axis);
        }
        return simplify(*node.definition, arguments);
      }
      default:
        return reduce(index);
    }
  }

  [[nodiscard]] const std::vector<Instruction>& steps() const { return steps_; }

  static Error too_long(std::size_t offset) {
    return {offset, "with its sums and products written out, it needs more than " +
                        std::to_string(max_steps) + " steps or " + std::to_string(max_slots) +
                        " values at once"};
  }

 private:
  int given_constant(const Node& node) {
    if (node.constant >= std::ssize(constants_.p)) {
      throw Error(node.offset, "it reads p" + std::to_string(node.constant + 1) +
                                   ", so give that many numbers as p");
    }
    const auto varied = std::ranges::find(constants_.varied, node.constant);
    return varied == constants_.varied.end()
               ? constant(constants_.p[node.constant])
               : intern({.operation = Operation::varied,
                         .place = static_cast<int>(varied - constants_.varied.begin())});
  }

  /// An inner sum does not depend on the axis of an outer one, so each is lowered once.
  int reduce(int index) {
    const Node& node = tree_[index];
    if (reductions_[index] < 0) {
      int total = lower(node.children[0], 0);
      for (int axis = 1; axis < std::ssize(a_); ++axis) {
        total =
            apply(node.kind == Node::Kind::sum ? "+" : "*", total, lower(node.children[0], axis));
      }
      reductions_[index] = total;
    }
    return reductions_[index];
  }

  int intern(const Instruction& step) {
    const auto key =
        std::tuple(step.operation, step.definition, std::bit_cast<std::uint64_t>(step.number),
                   std::to_array(step.arguments), step.place);
    const auto [found, added] = known_.try_emplace(key, static_cast<int>(steps_.size()));
    if (added) {
      steps_.push_back(step);
    }
    return found->second;
  }

  int constant(double number) { return intern({.number = number}); }

  int apply(std::string_view name, int first, int second = 0) {
    return simplify(*find_definition(name), {first, second});
  }

  [[nodiscard]] bool is_constant(int step) const {
    return steps_[step].operation == Operation::constant;
  }

  [[nodiscard]] bool is_reciprocal(int step) const {
    const int top = steps_[step].arguments[0];
    return steps_[step].operation == Operation::divide && is_constant(top) &&
           steps_[top].number == 1;
  }

  int whole_power(int base, int power) {
    if (power <= 1) {
      return power == 1 ? base : constant(1);
    }
    const int half = whole_power(base, power / 2);
    const int square = apply("*", half, half);
    return power % 2 == 1 ? apply("*", square, base) : square;
  }

  int simplify(const Definition& definition, std::array<int, 3> arguments) {
    const auto [first, second, third] = arguments;
    std::array<double, 3> numbers{};
    bool constants = true;
    for (int at = 0; at < definition.arity; ++at) {
      constants = constants && is_constant(arguments[at]);
      numbers[at] = steps_[arguments[at]].number;
    }
    if (constants) {
      return constant(definition.evaluate(numbers.data()));
    }
    if (const double power = numbers[1];
        definition.operation == Operation::power && is_constant(second)) {
      if (std::abs(power) == 0.5 ||
          (power == std::floor(power) && std::abs(power) <= largest_whole_power)) {
        const int positive = std::abs(power) == 0.5
                                 ? apply("sqrt", first)
                                 : whole_power(first, static_cast<int>(std::abs(power)));
        return power < 0 ? apply("/", constant(1), positive) : positive;
      }
    }
    // One division in place of many, which keeps the range of the product.
    if (definition.operation == Operation::multiply && is_reciprocal(first) &&
        is_reciprocal(second)) {
      const int product = apply("*", steps_[first].arguments[1], steps_[second].arguments[1]);
      return apply("/", constant(1), product);
    }
    return intern({definition.operation, &definition, 0, {first, second, third}, 0});
  }

  const Tree& tree_;
  std::span<const double> a_;
  std::span<const double> u_;
  const Constants& constants_;
  std::vector<int> reductions_;
  std::vector<Instruction> steps_;
  std::map<std::tuple<Operation, const Definition*, std::uint64_t, std::array<int, 3>, int>, int>
      known_;
};

/// Keeps the steps that `result` needs. Each gets a slot whose earlier values are no longer needed.
Program schedule(const std::vector<Instruction>& steps, int result) {
  std::vector<int> last_use(result + 1, -1);
  last_use[result] = result + 1;
  for (int index = result; index >= 0; --index) {
    for (int at = 0; at < arity_of(steps[index]) && last_use[index] >= 0; ++at) {
      int& use = last_use[steps[index].arguments[at]];
      use = std::max(use, index);
    }
  }
  Program program;
  std::vector<int> renumbered(result + 1);
  std::vector<int> free;
  for (int index = 0; index <= result; ++index) {
    if (last_use[index] < 0) {
      continue;
    }
    Instruction step = steps[index];
    for (int at = 0; at < arity_of(step); ++at) {
      const int old = std::exchange(step.arguments[at], renumbered[step.arguments[at]]);
      if (last_use[old] == index && steps[old].definition != nullptr) {
        free.push_back(program.steps[step.arguments[at]].place);
        last_use[old] = 0;
      }
    }
    if (step.definition != nullptr) {
      if (free.empty()) {
        free.push_back(program.slots++);
      }
      step.place = free.back();
      free.pop_back();
    }
    renumbered[index] = static_cast<int>(program.steps.size());
    program.steps.push_back(step);
  }
  return program;
}

}  // namespace

Program compile(const Tree& tree, std::span<const double> a, std::span<const double> u,
                const Constants& constants) {
  Compiler compiler(tree, a, u, constants);
  const int result = compiler.lower(static_cast<int>(tree.size()) - 1, 0);
  Program program = schedule(compiler.steps(), result);
  if (program.steps.size() > max_steps || program.slots > max_slots) {
    throw Compiler::too_long(0);
  }
  program.varied = static_cast<int>(constants.varied.size());
  return program;
}

void interpret_plainly(const void* program, const cubature::detail::Block& block) {
  const MemberHeader header{program};
  interpret_member_plainly(&header, block);
}

void interpret_member_plainly(const void* member, const cubature::detail::Block& block) {
  const auto& header = *static_cast<const MemberHeader*>(member);
  const std::vector<Instruction>& steps = static_cast<const Program*>(header.program)->steps;
  std::vector<double> values(steps.size());
  for (int point = 0; point < block.count; ++point) {
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const Instruction& step = steps[index];
      if (step.definition != nullptr) {
        const auto [first, second, third] = step.arguments;
        values[index] = step.definition->evaluate(
            std::array{values[first], values[second], values[third]}.data());
      } else if (step.operation == Operation::varied) {
        values[index] = header.varied()[step.place];
      } else {
        values[index] = step.operation == Operation::constant
                            ? step.number
                            : block.points[step.place * block.point_stride + point];
      }
    }
    block.values[point] = values.back();
  }
}

std::string cuda_statements(const Program& program) {
  const auto name = [](std::size_t step) { return std::string("v").append(std::to_string(step)); };
  std::string text;
  for (std::size_t index = 0; index < program.steps.size(); ++index) {
    const Instruction& step = program.steps[index];
    text += "const double " + name(index) + " = ";
    if (step.operation == Operation::constant) {
      text += "__longlong_as_double(" + std::to_string(std::bit_cast<std::uint64_t>(step.number)) +
              "ULL)";
    } else if (step.definition == nullptr) {
      text += (step.operation == Operation::varied ? "varied[" : "x[") +
              std::to_string(step.place) + "]";
    } else {
      const std::string_view form = step.definition->cuda;
      for (std::size_t at = 0; at < form.size(); ++at) {
        text += form[at] == '$' ? name(step.arguments[form[++at] - '0']) : std::string(1, form[at]);
      }
    }
    text += ";\n";
  }
  return text + "values[0] = " + name(program.steps.size() - 1) + ";\n";
}

}  // namespace twinbench::expression
