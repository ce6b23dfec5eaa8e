// What a POMCP kernel is given, and where things lie in the memory of one episode.
#pragma once

#include <twinbench/common/philox.hpp>
#include <twinbench/pomdp/batch.hpp>

#include <cstddef>
#include <cstdint>

namespace twinbench::pomdp::detail {

/// In words. A search that takes one simulation at a time has no use for the parts marked "groups".
struct Layout {
  std::uint32_t actions;  // the most of any job
  std::uint32_t edges;    // within a node
  std::uint32_t node_words;
  std::uint32_t group;  // the most simulations in one
  std::size_t path;     // which follows the nodes
  std::size_t ends;     // groups: where each simulation left the tree
  std::size_t touched;  // groups: the nodes that one has passed
  std::size_t counts;   // groups
  std::size_t player;   // where the episode waits between two launches, or two groups
  std::size_t belief;   // the particles, followed by a second set for the update
  std::size_t belief_words;
  std::size_t weights;  // of the particles or of a table's states; or a model's own belief
  std::size_t words;    // in all

  bool operator==(const Layout&) const = default;
};

struct PomcpCall {
  Batch batch;
  RandomStream stream;
  Layout layout;
  const float* root_logs;  // the root of ln n
  ResultPointers results;
  std::uint32_t* lost_episodes;
};

/// Adds to a count that other threads share, and gives what it was.
TWINBENCH_INLINE std::uint32_t take_from(std::uint32_t* count, std::uint32_t amount = 1) {
#ifdef __CUDA_ARCH__
  return atomicAdd(count, amount);
#else
  return __atomic_fetch_add(count, amount, __ATOMIC_RELAXED);
#endif
}

/// The episodes of some of a batch's jobs, which threads take in order.
struct EpisodeQueue {
  const std::uint32_t* jobs;  // their numbers
  std::uint32_t episodes;     // of them all
  std::uint32_t* next;
};

}  // namespace twinbench::pomdp::detail
