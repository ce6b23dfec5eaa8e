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
  const Definition* definition = nullptr;  ///< null for one without arguments
  double number = 0;                       ///< of a constant
  int arguments[3] = {};                   ///< earlier steps
  /// A coordinate's axis, a varied number's place, or the slot in which the CPU keeps the values.
  int place = 0;
};

/// The last step gives the value.
struct Program {
  std::vector<Instruction> steps;
  int slots = 0;
  int varied = 0;
};

/// The vector `p`, of which each member of a batch has its own value at the places `varied`.
struct Constants {
  std::span<const double> p{};
  std::vector<int> varied{};
};

/// The integrand of one member. Its varied numbers follow it in memory.
struct MemberHeader {
  const void* program;

  [[nodiscard]] TWINBENCH_CUBATURE_INLINE const double* varied() const {
    return reinterpret_cast<const double*>(this + 1);
  }
};

/// Unrolls sums and products, folds constants, and computes what is repeated once. `a` and `u` have
/// a number for each axis. Throws `Error` for an axis that they lack, or past the limits.
Program compile(const Tree& tree, std::span<const double> a, std::span<const double> u,
                const Constants& constants = {});

/// A point at a time, with the standard library's functions. `program` is a `Program`.
void interpret_plainly(const void* program, const cubature::detail::Block& block);
/// The same for a `MemberHeader`.
void interpret_member_plainly(const void* member, const cubature::detail::Block& block);

/// Each step over many points at once.
template <InstructionSet set>
void interpret_steps(const Instruction* steps, int count, int slots, const double* varied,
                     const cubature::detail::Block& block);

template <InstructionSet set>
void interpret(const void* program, const cubature::detail::Block& block) {
  const auto& own = *static_cast<const Program*>(program);
  interpret_steps<set>(own.steps.data(), static_cast<int>(own.steps.size()), own.slots, nullptr,
                       block);
}

template <InstructionSet set>
void interpret_member(const void* member, const cubature::detail::Block& block) {
  const auto& header = *static_cast<const MemberHeader*>(member);
  const auto& own = *static_cast<const Program*>(header.program);
  interpret_steps<set>(own.steps.data(), static_cast<int>(own.steps.size()), own.slots,
                       header.varied(), block);
}

/// CUDA statements that read `x[axis]` and `varied[place]`, and set `values[0]`.
std::string cuda_statements(const Program& program);

}  // namespace twinbench::expression
