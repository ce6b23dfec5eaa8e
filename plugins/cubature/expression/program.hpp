// An expression as straight-line code, from which both devices work.
#pragma once

#include <twinbench/common/instruction_set.hpp>
#include <twinbench/cubature/detail/geometry.hpp>

#include <span>
#include <string>
#include <vector>

#include "parser.hpp"

namespace twinbench::expression {

inline constexpr std::size_t max_steps = 8192;
inline constexpr int max_slots = 1024;

struct Instruction {
  Operation operation = Operation::constant;
  const Definition* definition = nullptr;  ///< null for a constant or a coordinate
  double number = 0;                       ///< of a constant
  int arguments[3] = {};                   ///< earlier steps
  int place = 0;  ///< a coordinate's axis, or the slot in which the CPU keeps this step's values
};

/// The last step gives the value.
struct Program {
  std::vector<Instruction> steps;
  int slots = 0;
};

/// Unrolls sums and products, folds constants, and computes what is repeated once. `a` and `u` have
/// a number for each axis. Throws `Error` for an axis that they lack, or past the limits.
Program compile(const Tree& tree, std::span<const double> a, std::span<const double> u);

/// A point at a time, with the standard library's functions. `program` is a `Program`.
void interpret_plainly(const void* program, const cubature::detail::Block& block);

/// Each step over many points at once.
template <InstructionSet set>
void interpret_steps(const Instruction* steps, int count, int slots,
                     const cubature::detail::Block& block);

template <InstructionSet set>
void interpret(const void* program, const cubature::detail::Block& block) {
  const auto& [steps, slots] = *static_cast<const Program*>(program);
  interpret_steps<set>(steps.data(), static_cast<int>(steps.size()), slots, block);
}

/// CUDA statements that read `x[axis]` and set `values[0]`.
std::string cuda_statements(const Program& program);

}  // namespace twinbench::expression
