// The CPU kernels, each defined once for every instruction set. A kernel fills the samples from
// `begin`, a multiple of 1,024, up to `end`.
#pragma once

#include <twinbench/common/instruction_set.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/poisson/bulk.hpp>
#include <twinbench/poisson/table_view.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace twinbench::poisson::detail {

struct CountArray {
  std::int32_t* data;
  bool streaming;  // too large for any cache, and aligned for stores that bypass it
};

inline CountArray count_array(std::span<std::int32_t> counts) {
  constexpr std::size_t larger_than_caches = std::size_t{64} << 20;
  constexpr std::size_t cache_line = 64;
  return {counts.data(), counts.size_bytes() >= larger_than_caches &&
                             reinterpret_cast<std::uintptr_t>(counts.data()) % cache_line == 0};
}

template <InstructionSet set>
void sample_table(TableView table, RandomStream stream, CountArray counts, std::size_t begin,
                  std::size_t end);

template <InstructionSet set>
void sample_range(Rates<float> rates, Method method, RandomStream stream, std::int32_t* counts,
                  std::size_t begin, std::size_t end);
template <InstructionSet set>
void sample_range(Rates<double> rates, Method method, RandomStream stream, std::int32_t* counts,
                  std::size_t begin, std::size_t end);

}  // namespace twinbench::poisson::detail
