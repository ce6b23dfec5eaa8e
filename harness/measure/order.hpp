// The order in which a round visits a point's cases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace twinbench::harness {

/// Rounds come in pairs, the second the reverse of the first, so that a steady drift cancels
/// between any two cases. Each pair starts one place further along a seeded shuffle, so that
/// every case takes every position in turn.
std::vector<std::size_t> round_order(std::size_t cases, std::size_t round, std::uint64_t seed);

}  // namespace twinbench::harness
