// A search tree in memory that was set aside beforehand. A node is named by the offset of its first
// word. The root's is 0, which therefore also stands for "no child".
//
// A node holds a header, a first child for each action, and an `Edge` for each action. Only the
// header is written when it is made: most nodes are never visited again.
#pragma once

#include <twinbench/pomdp/detail/draws.hpp>
#include <twinbench/pomdp/detail/each_lane.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <twinbench/pomdp/detail/workspace.hpp>

namespace twinbench::pomdp::detail {

struct alignas(8) Edge {
  float mean;
  float visits;  // a whole number

  TWINBENCH_INLINE void record(float value) {
    visits += 1;
    mean += (value - mean) / visits;
  }
};

/// `scale` is the exploration constant times the root of the logarithm of the node's own visits.
template <class Real>
TWINBENCH_INLINE Real upper_bound(Real mean, Real visits, float scale) {
  return mean + scale / square_root(visits);
}

class Tree {
 public:
  static constexpr std::uint32_t header_words = 5;

  TWINBENCH_INLINE Tree() = default;

  TWINBENCH_INLINE Tree(std::uint32_t* workspace, const Layout& layout)
      : words_(workspace),
        path_(reinterpret_cast<Visit*>(workspace + layout.path)),
        edges_(layout.edges),
        node_words_(layout.node_words) {}

  TWINBENCH_INLINE void clear() {
    used_ = 0;
    add_node(0);
  }

  [[nodiscard]] TWINBENCH_INLINE std::uint32_t nodes() const { return used_ / node_words_; }

  /// Chooses the action at the current node, which is the root at level 0. Each legal action is
  /// tried once, in an order that `word` decides, before UCB takes over. `Word` is the lane type
  /// with which to compare the actions, and `root_logs[n]` the root of ln n.
  template <class Word, bool listed>
  TWINBENCH_INLINE std::uint32_t choose(std::uint32_t actions, std::uint32_t legal,
                                        std::uint32_t word, float exploration,
                                        const float* root_logs) {
    Header& header = header_of(node_);
    Tally tally = header.tally;
    std::uint32_t action = 0;
    fresh_ = listed ? (legal & ~tally.tried) != 0 : tally.visits < actions;
    if (!fresh_) {
      action = best_action<Word, listed>(actions, legal, exploration * root_logs[tally.visits]);
    } else if constexpr (listed) {
      action = random_bit(legal & ~tally.tried, word);
      tally.tried |= 1U << action;
    } else {
      tally.tried = tally.visits == 0 ? multiply_wide(word, actions).high : tally.tried;
      action = minimum(tally.tried + tally.visits, tally.tried + tally.visits - actions);
    }
    ++tally.visits;
    header.tally = tally;
    return action;
  }

  /// Notes the step that `choose` chose, and moves to its child. Returns false if the simulation
  /// leaves the tree here: because it does not go on, or because the child had to be added.
  TWINBENCH_INLINE bool descend(std::uint32_t action, std::uint32_t observation, float reward,
                                bool goes_on) {
    path_[level_++] = {node_ + edges_ + 2 * action + (fresh_ ? 1 : 0), reward};
    std::uint32_t* link = words_ + node_ + header_words + action;
    if (fresh_) {
      *link = goes_on ? add_node(observation) : 0;
      return false;
    }
    if (!goes_on) {
      return false;
    }
    // An action's children form a digital search tree on the bits of their observations.
    for (std::uint32_t bits = observation; (node_ = *link) != 0; bits >>= 1) {
      if (header_of(node_).observation == observation) {
        return true;
      }
      link = &header_of(node_).siblings[bits & 1];
    }
    *link = add_node(observation);
    return false;
  }

  /// The steps that the current simulation has taken in the tree.
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t level() const { return level_; }

  /// Ends a simulation that earned `value` beyond the tree.
  TWINBENCH_INLINE void back_up(float value, float discount) {
    while (level_ > 0) {
      const Visit visit = path_[--level_];
      value = visit.reward + discount * value;
      Edge* stored = reinterpret_cast<Edge*>(words_ + (visit.edge & ~1U));
      Edge edge = (visit.edge & 1) != 0 ? Edge{} : *stored;
      edge.record(value);
      *stored = edge;
    }
    node_ = 0;
  }

  /// An edge of the root. It has no visits if the action was not tried.
  template <bool listed>
  [[nodiscard]] TWINBENCH_INLINE Edge root_edge(std::uint32_t action, std::uint32_t actions) const {
    const Tally tally = header_of(0).tally;
    const std::uint32_t turn = minimum(action - tally.tried, action - tally.tried + actions);
    const bool tried = listed ? (tally.tried >> action & 1) != 0 : turn < tally.visits;
    return tried ? edges_of(0)[action] : Edge{};
  }

 private:
  struct alignas(8) Tally {
    std::uint32_t visits;
    std::uint32_t tried;  // a bit for each action or, where a model lists none, the first tried
  };

  struct Header {
    Tally tally;
    std::uint32_t observation;
    std::uint32_t siblings[2];
  };

  struct alignas(8) Visit {
    std::uint32_t edge;  // its offset, plus 1 if it has not been written yet
    float reward;
  };

  struct alignas(16) EdgePair {
    Edge edges[2];
  };

  struct Leader {
    std::uint32_t place;
    float bound;
  };

  /// The actions that vectors compare at once.
  static constexpr std::uint32_t heat_size = 16;

  [[nodiscard]] TWINBENCH_INLINE Header& header_of(std::uint32_t node) const {
    return *reinterpret_cast<Header*>(words_ + node);
  }

  [[nodiscard]] TWINBENCH_INLINE const Edge* edges_of(std::uint32_t node) const {
    return reinterpret_cast<const Edge*>(words_ + node + edges_);
  }

  TWINBENCH_INLINE std::uint32_t add_node(std::uint32_t observation) {
    const std::uint32_t node = used_;
    used_ += node_words_;
    Header& header = header_of(node);
    header.tally = {0, 0};
    header.observation = observation;
    header.siblings[0] = 0;
    header.siblings[1] = 0;
    return node;
  }

  /// The first legal action with the highest bound, or the first legal one if none is a number.
  template <class Word, bool listed>
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t best_action(std::uint32_t actions,
                                                           std::uint32_t legal, float scale) const {
    std::uint32_t best = listed ? first_bit(legal) : 0;
    float highest = lowest;
    if constexpr (width<Word> > 1) {
      for (std::uint32_t first = 0; first < actions; first += heat_size) {
        const std::uint32_t present = (1U << minimum(actions - first, heat_size)) - 1;
        const Leader leader = leader_of<Word>(edges_of(node_) + first, actions - first,
                                              listed ? legal >> first : present, scale);
        best = leader.bound > highest ? first + leader.place : best;
        highest = maximum(leader.bound, highest);
      }
    } else {
      const auto* pairs = reinterpret_cast<const EdgePair*>(edges_of(node_));
      for (std::uint32_t first = 0; first < actions; first += 2) {
        const EdgePair pair = pairs[first / 2];
        TWINBENCH_UNROLL
        for (std::uint32_t half = 0; half < 2; ++half) {
          const std::uint32_t action = first + half;
          const bool allowed = listed ? (legal >> action & 1) != 0 : action < actions;
          const Edge edge = allowed ? pair.edges[half] : Edge{lowest, 1};
          const float bound = upper_bound(edge.mean, edge.visits, scale);
          best = bound > highest ? action : best;
          highest = maximum(bound, highest);
        }
      }
    }
    return best;
  }

  /// Of the first `heat_size` of `count` edges, with a bit in `allowed` for each that may win. Its
  /// vectors share one search for the largest lane: a branch between them would often be
  /// mispredicted.
  template <class Word>
  TWINBENCH_INLINE static Leader leader_of(const Edge* edges, std::uint32_t count,
                                           std::uint32_t allowed, float scale) {
    constexpr std::uint32_t vectors = heat_size / width<Word>;
    constexpr std::make_index_sequence<width<Word>> lanes;
    RealOf<Word> bounds[vectors];
    RealOf<Word> top = reals<Word>(lowest);
    TWINBENCH_UNROLL
    for (std::uint32_t vector = 0; vector < vectors; ++vector) {
      const std::uint32_t first = vector * width<Word>;
      bounds[vector] =
          first == 0 || first < count
              ? upper_bounds<Word>(edges + first, is_among<Word>(allowed >> first), scale, lanes)
              : reals<Word>(lowest);
      top = maximum(bounds[vector], top);  // which passes over NaN
    }
    top = largest<width<Word> / 2>(top, lanes);
    std::uint32_t leaders = 1U << heat_size;
    TWINBENCH_UNROLL
    for (std::uint32_t vector = 0; vector < vectors; ++vector) {
      leaders |= lanes_where(bounds[vector] == top) << vector * width<Word>;
    }
    return {first_bit(leaders), top[0]};
  }

  /// It reads a whole vector of edges, for which the workspace leaves room after the last node.
  template <class Word, std::size_t... lane>
  TWINBENCH_INLINE static RealOf<Word> upper_bounds(const Edge* edges, MaskOf<Word> allowed,
                                                    float scale,
                                                    std::index_sequence<lane...> /*lanes*/) {
    RealOf<Word> halves[2];
    __builtin_memcpy(&halves[0], edges, sizeof(Word));
    __builtin_memcpy(&halves[1], edges + width<Word> / 2, sizeof(Word));
    const RealOf<Word> means = shuffle<(2 * lane)...>(halves[0], halves[1]);
    const RealOf<Word> visits = shuffle<(2 * lane + 1)...>(halves[0], halves[1]);
    return upper_bound(select(allowed, means, reals<Word>(lowest)),
                       select(allowed, visits, reals<Word>(1)), scale);
  }

  /// The largest lane, in every lane.
  template <std::size_t stride, class Real, std::size_t... lane>
  TWINBENCH_INLINE static Real largest(Real values, std::index_sequence<lane...> lanes) {
    if constexpr (stride == 0) {
      return values;
    } else {
      return largest<stride / 2>(maximum(values, shuffle<(lane ^ stride)...>(values, values)),
                                 lanes);
    }
  }

  static constexpr float lowest = -std::numeric_limits<float>::infinity();

  std::uint32_t* words_ = nullptr;
  Visit* path_ = nullptr;
  std::uint32_t edges_ = 0;
  std::uint32_t node_words_ = 0;
  std::uint32_t used_ = 0;
  std::uint32_t node_ = 0;
  std::uint32_t level_ = 0;
  bool fresh_ = false;  // the action just chosen had not been tried
};

}  // namespace twinbench::pomdp::detail
