// The tree of a search that takes its simulations in groups. See group_rules.hpp.
//
// A node is named by the offset of its first word, and the root's is 0. Each simulation has room
// for one, so threads need not agree on where a node goes; nothing that they compute depends on
// that.
//
//   a node  | header | a first child for each action | edges | this group's visits of each |
#pragma once

#include <twinbench/pomdp/detail/group_rules.hpp>

namespace twinbench::pomdp::detail {

class GroupTree {
 public:
  using Sum = unsigned long long;  // the type of CUDA's atomics

  struct alignas(16) Header {
    std::uint32_t observation;
    std::uint32_t siblings[2];
    std::uint32_t mark;  // for the team, which finds by it the nodes that a group has passed
    std::uint32_t visits;
    std::uint32_t tried;  // a bit for each action or, where a model lists none, their number
    std::uint32_t arrivals;
    std::uint32_t unused;
    VisitPlan plan;
  };

  /// A step of a simulation. Its value is at first its reward, and then the return from there.
  struct alignas(16) Visit {
    std::uint32_t node;
    std::uint32_t action;
    float value;
  };

  /// Where a simulation left the tree.
  struct alignas(8) End {
    std::uint16_t levels;
    std::uint16_t adds_node;
    std::uint32_t observation;
  };

  struct Counts {
    std::uint32_t nodes;
    std::uint32_t largest;  // of the group's returns
    std::uint32_t touched;
  };

  static constexpr std::uint32_t header_words = sizeof(Header) / 4;

  TWINBENCH_INLINE GroupTree(std::uint32_t* workspace, const Layout& layout)
      : words_(workspace), layout_(layout) {}

  /// For one thread.
  TWINBENCH_INLINE void clear() const {
    start_node(0, 0);
    empty_node(0);
    counts() = {1, 0, 0};
  }

  [[nodiscard]] TWINBENCH_INLINE Header& header(std::uint32_t node) const {
    return *reinterpret_cast<Header*>(words_ + node);
  }
  [[nodiscard]] TWINBENCH_INLINE Counts& counts() const {
    return *reinterpret_cast<Counts*>(words_ + layout_.counts);
  }
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t* touched() const { return words_ + layout_.touched; }
  [[nodiscard]] TWINBENCH_INLINE End& end(std::uint32_t member) const {
    return reinterpret_cast<End*>(words_ + layout_.ends)[member];
  }

  [[nodiscard]] TWINBENCH_INLINE Visit& visit(std::uint32_t member, std::uint32_t level) const {
    return reinterpret_cast<Visit*>(words_ + layout_.path)[level * layout_.group + member];
  }

  [[nodiscard]] TWINBENCH_INLINE Sum& pending(std::uint32_t node, std::uint32_t action) const {
    return reinterpret_cast<Sum*>(edges(node) + layout_.actions)[action];
  }

  [[nodiscard]] TWINBENCH_INLINE std::uint32_t node_of(std::uint32_t simulation) const {
    return (simulation + 1) * layout_.node_words;
  }

  [[nodiscard]] TWINBENCH_INLINE std::uint32_t nodes() const { return counts().nodes; }

  template <bool listed>
  [[nodiscard]] TWINBENCH_INLINE Edge root_edge(std::uint32_t action,
                                                std::uint32_t /*actions*/) const {
    return edges(0)[action];
  }

  /// `root_turn` serves at the root, and `word` below it.
  template <bool listed>
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t choose(std::uint32_t node, std::uint32_t actions,
                                                      std::uint32_t allowed, Turn root_turn,
                                                      std::uint32_t word) const {
    const Header own = header(node);
    const std::uint32_t untried = listed ? count_bits(allowed & ~own.tried) : actions - own.tried;
    const Turn turn = node == 0 ? root_turn : Turn::drawn(own.arrivals, untried, word);
    if (turn.place >= untried && own.visits > 0) {
      const std::uint32_t action = own.plan.action_at(turn.slot);
      return !listed || (allowed >> action & 1) != 0 ? action : random_bit(allowed, word);
    }
    std::uint32_t skip = turn.which_untried(untried);
    if constexpr (listed) {
      std::uint32_t left = allowed & ~own.tried;
      for (; skip > 0; --skip) {
        left &= left - 1;
      }
      return first_bit(left);
    } else {
      std::uint32_t action = own.tried == 0 ? skip : 0;
      while (own.tried != 0 && (edges(node)[action].visits > 0 || skip-- > 0)) {
        ++action;
      }
      return action;
    }
  }

  /// The link that holds the child, or 0 where the child belongs. An action's children form a
  /// digital search tree on the bits of their observations.
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t* link_to(std::uint32_t node, std::uint32_t action,
                                                        std::uint32_t observation) const {
    std::uint32_t* link = first_link(node, action);
    for (std::uint32_t bits = observation; *link != 0 && header(*link).observation != observation;
         bits >>= 1) {
      link = &header(*link).siblings[bits & 1];
    }
    return link;
  }

  [[nodiscard]] TWINBENCH_INLINE std::uint32_t* first_link(std::uint32_t node,
                                                           std::uint32_t action) const {
    return words_ + node + header_words + action;
  }

  /// Writes the part of a node that others read as soon as it is linked.
  TWINBENCH_INLINE void start_node(std::uint32_t node, std::uint32_t observation) const {
    *reinterpret_cast<Quad*>(words_ + node) = {{observation, 0, 0, 0}};
  }

  /// Writes the rest.
  TWINBENCH_INLINE void empty_node(std::uint32_t node) const {
    Quad* const quads = reinterpret_cast<Quad*>(words_ + node);
    for (std::uint32_t quad = 1, count = layout_.node_words / 4; quad < count; ++quad) {
      quads[quad] = {};
    }
  }

  /// Takes in the visits that the group has made of a node, and plans for the next.
  template <bool listed>
  TWINBENCH_INLINE void update(std::uint32_t node, std::uint32_t actions, const FixedPoint& fixed,
                               float exploration, const float* root_logs) const {
    Header& own = header(node);
    Edge* const all = edges(node);
    std::uint32_t arrivals = 0;
    std::uint32_t tried = own.tried;
    const auto merge = [&](std::uint32_t action) {
      Edge edge = all[action];
      tried = listed ? tried | 1U << (action & 31) : tried + (edge.visits == 0 ? 1 : 0);
      arrivals += fixed.merge(pending(node, action), edge);
      all[action] = edge;
      pending(node, action) = 0;
    };
    // The loads of one pass do not wait for one another, and no branch is taken for an idle action.
    for (std::uint32_t first = 0; first < actions; first += 32) {
      std::uint32_t visited = 0;
      for (std::uint32_t bit = 0, count = minimum(actions - first, 32U); bit < count; ++bit) {
        visited |= (pending(node, first + bit) != 0 ? 1U : 0U) << bit;
      }
      for (; visited != 0; visited &= visited - 1) {
        merge(first + first_bit(visited));
      }
    }
    const std::uint32_t visits = own.visits + arrivals;
    Contest contest(exploration * root_logs[visits]);
    if constexpr (listed) {
      for (std::uint32_t left = tried; left != 0; left &= left - 1) {
        contest.enter(first_bit(left), all[first_bit(left)]);
      }
    } else {
      for (std::uint32_t action = 0; action < actions; ++action) {
        if (all[action].visits > 0) {
          contest.enter(action, all[action]);
        }
      }
    }
    own.visits = visits;
    own.tried = tried;
    own.arrivals = arrivals;
    own.plan = contest.plan(arrivals);
  }

 private:
  struct alignas(16) [[gnu::may_alias]] Quad {
    std::uint32_t words[4];
  };

  [[nodiscard]] TWINBENCH_INLINE Edge* edges(std::uint32_t node) const {
    return reinterpret_cast<Edge*>(words_ + node + layout_.edges);
  }

  std::uint32_t* words_;
  const Layout& layout_;
};

}  // namespace twinbench::pomdp::detail
