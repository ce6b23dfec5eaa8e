// Putting shards together as one run.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

/// A run without cases, which lacks every shard of the study that this shard belongs to.
RunRecord start_join(const RunHeader& shard);

/// What keeps the shard from being part of the same study; empty if nothing does.
std::string join_obstacle(const RunHeader& joined, const RunHeader& shard);

/// Adds the shard's points that the run lacks, in the plan's order, and gives the number of their
/// cases. A point that the run has from an unfinished shard is replaced.
std::size_t join_shard(RunRecord& joined, const RunRecord& shard);

/// The place of `machine` in `machines`, to which it is added if it is new.
std::size_t enter_machine(std::vector<Machine>& machines, const Machine& machine);

/// The same for a plugin.
std::size_t enter_plugin(std::vector<PluginRecord>& plugins, const PluginRecord& plugin);

/// "shard 2 of 4", "shards 1,3-4 of 4"
std::string shards_label(const std::vector<std::int64_t>& shards, std::int64_t count);

}  // namespace twinbench::harness
