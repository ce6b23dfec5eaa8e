// Threads of the CPU that share a search.
#pragma once

#include <twinbench/pomdp/detail/group_search.hpp>

namespace twinbench::pomdp::detail {

/// Atomics would pass the root's memory from core to core. So each node belongs to one member,
/// which picks that node's visits out of all the paths.
struct ThreadTeam {
  using Crew = Solo;

  struct alignas(64) Note {
    std::uint32_t largest;
  };

  std::uint32_t rank;
  std::uint32_t size;
  Note* notes;  // one for each member
  void (*wait)(void* barrier, std::uint32_t size);
  void* barrier;

  [[nodiscard]] TWINBENCH_INLINE bool leads() const { return rank == 0; }
  TWINBENCH_INLINE static bool is_late() { return false; }

  TWINBENCH_INLINE void sync() const {
    if (size > 1) {
      wait(barrier, size);
    }
  }

  template <class Search>
  TWINBENCH_INLINE void back_up(const GroupTree& tree, const Search& search, Group group,
                                std::uint32_t largest) const {
    notes[rank].largest = largest;
    sync();
    for (std::uint32_t member = 0; member < size; ++member) {
      largest = maximum(largest, notes[member].largest);
    }
    const FixedPoint fixed(largest);
    // The marks link its nodes that the group has passed. A link is a node plus 2, and 1 ends them.
    std::uint32_t passed = 1;
    std::uint32_t added = 0;
    for (std::uint32_t member = 0; member < group.size; ++member) {
      const GroupTree::End end = tree.end(member);
      for (std::uint32_t level = 0; level < end.levels; ++level) {
        const GroupTree::Visit visit = tree.visit(member, level);
        if (multiply_wide(visit.node * 0x9E3779B1U, size).high != rank) {
          continue;
        }
        tree.pending(visit.node, visit.action) += fixed.visit(visit.value);
        std::uint32_t& mark = tree.header(visit.node).mark;
        const bool is_first = mark == 0;
        mark = is_first ? passed : mark;
        passed = is_first ? visit.node + 2 : passed;
        if (level + 1 == end.levels && end.adds_node != 0) {
          added += add_node(tree, visit, end.observation, tree.node_of(group.first + member));
        }
      }
    }
    while (passed != 1) {
      const std::uint32_t node = passed - 2;
      passed = tree.header(node).mark;
      tree.header(node).mark = 0;
      search.update(node, fixed);
    }
    take_from(&tree.counts().nodes, added);
    sync();
  }

 private:
  /// Gives 0 if another simulation of the group has added it.
  TWINBENCH_INLINE static std::uint32_t add_node(const GroupTree& tree, GroupTree::Visit from,
                                                 std::uint32_t observation, std::uint32_t node) {
    std::uint32_t* const link = tree.link_to(from.node, from.action, observation);
    if (*link != 0) {
      return 0;
    }
    tree.start_node(node, observation);
    tree.empty_node(node);
    *link = node;
    return 1;
  }
};

}  // namespace twinbench::pomdp::detail
