#include <twinbench/common/simd.hpp>
#include <twinbench/common/trigonometry.hpp>

#include "program.hpp"

namespace twinbench::expression {
namespace {

using cubature::detail::block_multiple;
using cubature::detail::Count;
using simd::Doubles;

constexpr int lanes = sizeof(Doubles) / sizeof(double);
constexpr int longest_run = 256;

/// An argument's values over a run of points. A constant is one vector, and does not advance.
struct Row {
  const double* first;
  Count pace;

  TWINBENCH_INLINE Doubles operator[](Count point) const {
    return simd::load<Doubles>(first + point * pace);
  }
};

/// One step over one run.
struct Run {
  const Instruction& step;
  Row rows[3];
  double* target;
  int count;

  template <class Function>
  TWINBENCH_INLINE void fill(const Function& function) const {
#pragma GCC unroll 2
    for (Count point = 0; point < count; point += lanes) {
      simd::store(target + point, function(rows[0][point], rows[1][point], rows[2][point]));
    }
  }

  /// A lane at a time, from the standard library.
  [[nodiscard]] Doubles slowly(Doubles first, Doubles second) const {
    for (int lane = 0; lane < lanes; ++lane) {
      const double arguments[] = {first[lane], second[lane]};
      first[lane] = step.definition->evaluate(arguments);
    }
    return first;
  }

  /// `quick` in the lanes that it `suits`. No lane's result depends on its neighbours.
  template <class Condition>
  [[nodiscard]] TWINBENCH_INLINE Doubles mended(Doubles quick, Condition suits, Doubles first,
                                                Doubles second = Doubles{}) const {
    return any(suits == 0) ? select(suits, quick, slowly(first, second)) : quick;
  }
};

TWINBENCH_INLINE auto is_normal_and_positive(Doubles x) {
  return x >= 0x1p-1022 && x < 0x1p1023;
}

TWINBENCH_INLINE Doubles truth(BitsOf<Doubles> condition) {
  return select(condition, splat<Doubles>(1), Doubles{});
}

TWINBENCH_INLINE void execute(const Run run) {
  using enum Operation;
  using V = Doubles;
  constexpr double exponent_limit = 700;
  switch (run.step.operation) {
    case add:
      return run.fill([](V x, V y, V) { return x + y; });
    case subtract:
      return run.fill([](V x, V y, V) { return x - y; });
    case multiply:
      return run.fill([](V x, V y, V) { return x * y; });
    case divide:
      return run.fill([](V x, V y, V) { return x / y; });
    case negate:
      return run.fill([](V x, V, V) { return -x; });
    case less:
      return run.fill([](V x, V y, V) { return truth(x < y); });
    case less_or_equal:
      return run.fill([](V x, V y, V) { return truth(x <= y); });
    case equal:
      return run.fill([](V x, V y, V) { return truth(x == y); });
    case unequal:
      return run.fill([](V x, V y, V) { return truth(x != y); });
    case choose:
      return run.fill([](V x, V y, V z) { return select(x != 0, y, z); });
    // NOLINTBEGIN(misc-redundant-expression): x != x finds NaN
    case Operation::minimum:
      return run.fill([](V x, V y, V) { return select(x < y || x != x, x, y); });
    case Operation::maximum:
      return run.fill([](V x, V y, V) { return select(x > y || x != x, x, y); });
    // NOLINTEND(misc-redundant-expression)
    case absolute:
      return run.fill([](V x, V, V) { return magnitude(x); });
    case Operation::square_root:
      return run.fill([](V x, V, V) { return twinbench::square_root(x); });
    case exponential:
      return run.fill([&](V x, V, V) {
        return run.mended(math::detail::unchecked_exp(x), x < exponent_limit, x);
      });
    case logarithm:
      return run.fill([&](V x, V, V) {
        return run.mended(math::detail::unchecked_log(x), is_normal_and_positive(x), x);
      });
    case sine:
    case cosine:
      return run.fill([&](V x, V, V) {
        const V quick = run.step.operation == sine ? math::detail::unchecked_sine<0>(x)
                                                   : math::detail::unchecked_sine<1>(x);
        return run.mended(quick, magnitude(x) <= math::trigonometry_limit<V>, x);
      });
    case power:
      return run.fill([&](V x, V y, V) {
        const V exponent = y * math::detail::unchecked_log(x);
        return run.mended(math::detail::unchecked_exp(exponent),
                          is_normal_and_positive(x) && exponent < exponent_limit, x, y);
      });
    default:
      return run.fill([&](V x, V y, V) { return run.slowly(x, y); });
  }
}

}  // namespace

template <>
void interpret_steps<simd::instruction_set>(const Instruction* steps, int count, int slots,
                                            const double* varied,
                                            const cubature::detail::Block& block) {
  constexpr int room = max_slots * block_multiple;
  alignas(64) double scratch[room];
  alignas(64) double constants[3][lanes];
  const int length = minimum(longest_run, room / maximum(slots, 1) & -block_multiple);
  for (int first = 0; first < block.count; first += length) {
    const int points = minimum(length, block.count - first);
    const auto row_of = [&](const Instruction& source, int argument) -> Row {
      if (source.operation == Operation::constant || source.operation == Operation::varied) {
        simd::store(constants[argument],
                    splat<Doubles>(source.operation == Operation::constant ? source.number
                                                                           : varied[source.place]));
        return {constants[argument], 0};
      }
      return {source.operation == Operation::coordinate
                  ? block.points + source.place * block.point_stride + first
                  : scratch + Count{source.place} * length,
              1};
    };
    for (int index = 0; index < count; ++index) {
      const Instruction& step = steps[index];
      double* target =
          index + 1 == count ? block.values + first : scratch + Count{step.place} * length;
      if (step.definition != nullptr) {
        const int arity = step.definition->arity;
        const Row only = row_of(steps[step.arguments[0]], 0);
        execute({step,
                 {only, arity > 1 ? row_of(steps[step.arguments[1]], 1) : only,
                  arity > 2 ? row_of(steps[step.arguments[2]], 2) : only},
                 target,
                 points});
      } else if (count == 1) {
        const Row only = row_of(step, 0);
        Run{step, {only, only, only}, target, points}.fill(
            [](Doubles x, Doubles, Doubles) { return x; });
      }
    }
  }
}

}  // namespace twinbench::expression
