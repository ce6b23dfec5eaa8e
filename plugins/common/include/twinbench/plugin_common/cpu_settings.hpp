// The settings that every problem's `cpu` implementation has.
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/sdk.hpp>

#include <string>
#include <vector>

namespace twinbench::plugins {

inline std::vector<sdk::Parameter> cpu_settings() {
  return {sdk::threads(),
          sdk::choice("instruction_set", "auto", {"auto", "generic", "avx2", "avx512", "neon"},
                      "the vector instructions to use; auto is the fastest that the CPU has")};
}

/// Declines an instruction set that this CPU lacks, and records the one that `auto` comes to.
inline CpuOptions cpu_options(const sdk::Setup& setup) {
  const std::string_view wanted = setup.text("instruction_set");
  const InstructionSet set =
      wanted == "auto" ? default_instruction_set() : parse_instruction_set(wanted);
  const std::string name(to_string(set));
  if (!is_supported(set)) {
    throw sdk::Declined("this CPU does not support " + name);
  }
  setup.resolve_setting("instruction_set", name);
  return {static_cast<int>(setup.integer("threads")), set};
}

}  // namespace twinbench::plugins
