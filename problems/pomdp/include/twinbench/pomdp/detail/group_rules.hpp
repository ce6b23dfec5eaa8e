// How a group of simulations shares a tree. The plain form and the kernels both follow these rules.
//
// The tree stands still while a group goes down it, so its simulations need not wait for one
// another. A node spreads them by a plan that it made after its last backup. Their returns are then
// added as whole numbers, which gives the same sums in every order.
#pragma once

#include <twinbench/pomdp/detail/tree.hpp>

namespace twinbench::pomdp::detail {

/// Which action each sixteenth of a node's next arrivals takes.
struct VisitPlan {
  static constexpr std::uint32_t slots = 16;
  static constexpr std::uint32_t contenders = 4;

  std::uint32_t choices;     // two bits for each slot
  std::uint32_t actions[2];  // of the contenders, in 16 bits each

  [[nodiscard]] TWINBENCH_INLINE std::uint32_t action_at(std::uint32_t slot) const {
    const std::uint32_t choice = choices >> 2 * slot & 3;
    return (choice < 2 ? actions[0] : actions[1]) >> 16 * (choice & 1) & 0xFFFF;
  }
};

/// Makes a plan from the tried actions with the highest upper bounds.
class Contest {
 public:
  TWINBENCH_INLINE explicit Contest(float scale) : scale_(scale) {}

  TWINBENCH_INLINE void enter(std::uint32_t action, Edge edge) {
    Contender next{upper_bound(edge.mean, edge.visits, scale_), edge, action};
    leaders_[0].action = leaders_[0].edge.visits == 0 ? action : leaders_[0].action;
    TWINBENCH_UNROLL
    for (Contender& leader : leaders_) {
      const Contender held = leader;
      const bool wins = next.bound > held.bound;
      leader = wins ? next : held;
      next = wins ? held : next;
    }
  }

  /// It expects as many arrivals as the node has just had. Each share of them in turn goes to the
  /// highest bound, and counts as virtual visits, which lower that bound and leave its mean.
  TWINBENCH_INLINE VisitPlan plan(std::uint32_t arrivals) {
    VisitPlan plan{0,
                   {leaders_[0].action | leaders_[1].action << 16,
                    leaders_[2].action | leaders_[3].action << 16}};
    std::uint32_t slots_each = VisitPlan::slots;
    while (slots_each > 1 && arrivals * slots_each >= 2 * VisitPlan::slots) {
      slots_each /= 2;
    }
    const float visits_each = static_cast<float>(arrivals * slots_each) / VisitPlan::slots;
    std::uint32_t best = 0;
    Edge edge = leaders_[0].edge;
    for (std::uint32_t slot = slots_each; slot < VisitPlan::slots; slot += slots_each) {
      edge.visits += visits_each;
      const Contender lowered{upper_bound(edge.mean, edge.visits, scale_), edge, 0};
      const std::uint32_t last = best;
      float highest = lowest;
      best = 0;
      TWINBENCH_UNROLL
      for (std::uint32_t place = 0; place < VisitPlan::contenders; ++place) {
        leaders_[place] = place == last ? lowered : leaders_[place];
        const bool wins = leaders_[place].bound > highest;
        best = wins ? place : best;
        edge = wins ? leaders_[place].edge : edge;
        highest = wins ? leaders_[place].bound : highest;
      }
      plan.choices = (plan.choices & ~(~0U << 2 * slot)) | best * 0x55555555U << 2 * slot;
    }
    return plan;
  }

 private:
  static constexpr float lowest = -std::numeric_limits<float>::infinity();

  struct Contender {
    float bound = lowest;
    Edge edge{};
    std::uint32_t action = 0;
  };

  float scale_;
  Contender leaders_[VisitPlan::contenders];
};

/// A simulation's place among those that arrive at a node. The first places go to the actions that
/// have not been tried, and the rest follow the plan.
struct Turn {
  std::uint32_t place;
  std::uint32_t slot;
  std::uint32_t spin;  // which untried action comes first

  /// At the root, a group's simulations are in order. `word` is common to them all.
  TWINBENCH_INLINE static Turn at_root(std::uint32_t member, std::uint32_t members,
                                       std::uint32_t word) {
    return {member,
            minimum((member * VisitPlan::slots + members - 1) / members, VisitPlan::slots - 1),
            word >> 8};
  }

  /// Below it, each draws a place among as many as arrived last time.
  TWINBENCH_INLINE static Turn drawn(std::uint32_t arrivals, std::uint32_t untried,
                                     std::uint32_t word) {
    return {multiply_wide(word, maximum(arrivals, untried)).high, word % VisitPlan::slots, 0};
  }

  [[nodiscard]] TWINBENCH_INLINE std::uint32_t which_untried(std::uint32_t untried) const {
    return place + spin < untried ? place + spin : (place + spin) % untried;
  }
};

/// A group's returns as whole multiples of about 2^-30 of the largest. An edge's count and sum
/// share 64 bits, so that one atomic addition records a visit.
class FixedPoint {
 public:
  /// `largest` is what `size_of` gave for the largest return.
  TWINBENCH_INLINE explicit FixedPoint(std::uint32_t largest) {
    constexpr std::uint32_t bits = 30;
    const std::uint32_t exponent = minimum(maximum(largest >> 23, bits + 1), 254U) - bits;
    unit_ = cast_bits<float>(exponent << 23);
    per_unit_ = cast_bits<float>((254 - exponent) << 23);
  }

  TWINBENCH_INLINE static std::uint32_t size_of(float value) {
    return cast_bits<std::uint32_t>(value) & 0x7FFFFFFF;
  }

  /// A return that is not finite counts as 0.
  [[nodiscard]] TWINBENCH_INLINE std::uint64_t visit(float value) const {
    const float units = value * per_unit_;
    const std::int64_t whole =
        units < 0x1p31F && units > -0x1p31F ? static_cast<std::int32_t>(units) : 0;
    return (static_cast<std::uint64_t>(whole) << count_bits) + 1;
  }

  /// Adds a sum of visits, at least one, to the edge, and gives their number.
  TWINBENCH_INLINE std::uint32_t merge(std::uint64_t visits, Edge& edge) const {
    const auto count = static_cast<std::uint32_t>(visits % (1 << count_bits));
    const auto added = static_cast<float>(count);
    const float mean =
        static_cast<float>(static_cast<std::int64_t>(visits) >> count_bits) / added * unit_;
    edge.visits += added;
    edge.mean += (mean - edge.mean) * (added / edge.visits);
    return count;
  }

 private:
  static constexpr int count_bits = 16;

  float unit_;
  float per_unit_;
};

}  // namespace twinbench::pomdp::detail
