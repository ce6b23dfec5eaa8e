// Dividing a plan's points among shards.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// Reads "I/N". Throws `InputError`.
Shard parse_shard(const std::string& text);

/// Reads N. Throws `InputError`.
std::int64_t parse_shard_count(const std::string& text);

/// For each shard, the places in the plan of its points, rising. The division depends on the
/// points alone: not on their order, nor on the machine.
std::vector<std::vector<std::size_t>> divide_points(const Plan& plan, std::int64_t count);

/// Those of one shard, or without one all of them.
std::vector<std::size_t> points_of(const Plan& plan, const std::optional<Shard>& shard);

}  // namespace twinbench::harness
