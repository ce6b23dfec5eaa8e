// Choosing, at run time, among kernels built from one source for several instruction sets.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace twinbench {

/// `generic` uses what every CPU of its family has. On 64-bit Arm that is NEON, so there `neon` is
/// the same code.
enum class InstructionSet : std::uint8_t { generic, avx2, avx512, neon };

/// Those that one CPU supports stand from the slowest to the fastest.
inline constexpr std::array instruction_sets{InstructionSet::generic, InstructionSet::avx2,
                                             InstructionSet::avx512, InstructionSet::neon};

constexpr std::string_view to_string(InstructionSet set) {
  constexpr std::array<std::string_view, 4> names{"generic", "avx2", "avx512", "neon"};
  return names.at(static_cast<std::size_t>(set));
}

/// Throws `std::invalid_argument` for an unknown name.
inline InstructionSet parse_instruction_set(std::string_view name) {
  for (const InstructionSet set : instruction_sets) {
    if (name == to_string(set)) {
      return set;
    }
  }
  throw std::invalid_argument("there is no instruction set '" + std::string(name) +
                              "'; choose generic, avx2, avx512 or neon");
}

/// Whether this CPU can run code built for `set`.
inline bool is_supported(InstructionSet set) {
#ifdef __x86_64__
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (set == InstructionSet::avx2) {
    return avx2;
  }
  if (set == InstructionSet::avx512) {
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  }
#elif defined(__aarch64__)
  if (set == InstructionSet::neon) {
    return true;
  }
#endif
  return set == InstructionSet::generic;
}

/// The set that the environment variable TWINBENCH_INSTRUCTION_SET names, or else the fastest
/// that this CPU supports.
inline InstructionSet default_instruction_set() {
  const char* forced = std::getenv("TWINBENCH_INSTRUCTION_SET");
  if (forced != nullptr && *forced != '\0') {
    return parse_instruction_set(forced);
  }
  InstructionSet best = InstructionSet::generic;
  for (const InstructionSet set : instruction_sets) {
    best = is_supported(set) ? set : best;
  }
  return best;
}

/// Calls `kernel` with `set` as a `std::integral_constant`, so that it can name the matching
/// specialisation from a source given to twinbench_add_simd_sources. Throws
/// `std::invalid_argument` if this CPU lacks the set.
template <class Kernel>
decltype(auto) dispatch(InstructionSet set, const Kernel& kernel) {
  if (!is_supported(set)) {
    throw std::invalid_argument("this CPU does not support " + std::string(to_string(set)));
  }
#ifdef __x86_64__
  if (set == InstructionSet::avx512) {
    return kernel(std::integral_constant<InstructionSet, InstructionSet::avx512>{});
  }
  if (set == InstructionSet::avx2) {
    return kernel(std::integral_constant<InstructionSet, InstructionSet::avx2>{});
  }
#endif
  return kernel(std::integral_constant<InstructionSet, InstructionSet::generic>{});
}

}  // namespace twinbench
