// The adaptive method for the small members of a batch, for host and device.
//
// A member at work has a slot, with room for a few regions. In a pass the rule is applied to the
// pending regions of all slots, and then a team looks at each slot and cuts its worst regions. A
// member that outgrows its slot, or gives any cause for doubt, is left to the whole integrator.
#pragma once

#include <twinbench/cubature/detail/launches.hpp>
#include "../region.hpp"

namespace twinbench::cubature::detail {

struct MemberPool {
  RuleWeights weights;
  Domain domain;
  Goal goal;
  int cover_bits;  ///< a member starts as 2^this equal regions
  int capacity;    ///< regions in a slot
  int most_cuts;   ///< of a member in one pass
  Count points;    ///< of the rule
  Regions regions;
  RuleValues found;   ///< by pending region
  int* pending;       ///< their places, with the halves of a pair side by side
  double* parents;    ///< by pair and component
  int* counts;        ///< each slot's regions; 0 once it has converged, or `hard_member`
  double* integrals;  ///< by slot and component
  double* errors;
  Count* evaluations;
};

/// Makes one of a slot's first regions, and makes it pending.
TWINBENCH_INLINE void cover_part(const MemberPool& pool, int slot, int part) {
  const int dimensions = pool.domain.dimensions;
  const int place = slot * pool.capacity + part;
  Interval* box = pool.regions.intervals + Count{place} * dimensions;
  cover_domain(pool.domain, {box, nullptr, nullptr});
  for (int bit = 0; bit < pool.cover_bits; ++bit) {
    Interval& side = box[bit % dimensions];
    side.radius /= 2;
    side.centre += (part >> bit & 1) != 0 ? side.radius : -side.radius;
  }
  pool.pending[(slot << pool.cover_bits) + part] = place;
  if (part == 0) {
    pool.counts[slot] = 1 << pool.cover_bits;
  }
}

/// Whether the integrand grows so fast toward a face that bisection would misjudge its error.
TWINBENCH_INLINE bool is_steep(const MemberPool& pool, int index, int component) {
  constexpr double growth = 1000;  // from the outer node to the probe; a power of about -0.7
  const int line = 2 * pool.weights.generators + 2;
  bool steep = false;
  for (int end = 0; end < 2 * pool.domain.dimensions; ++end) {
    const int outer = 1 + end / 2 * line + end % 2;
    const double probe = ::fabs(pool.found.line(index, component, outer + line - 2));
    const double node = ::fabs(pool.found.line(index, component, outer));
    const double centre = ::fabs(pool.found.line(index, component, 0));
    steep = steep || (node > centre && probe > growth * node && node < growth * centre);
  }
  return steep;
}

/// Estimates one pending region. For a half, `finish_pair` must follow.
TWINBENCH_INLINE void estimate_pending(const MemberPool& pool, int index, bool is_first) {
  const Count place = pool.pending[index];
  const int components = pool.found.components;
  estimate_region(pool.weights, pool.domain, pool.found, index, pool.regions, place);
  Estimate* own = pool.regions.estimates + place * components;
  if (is_first) {
    doubt_first_region({nullptr, own, nullptr}, components);
  }
  for (int component = 0; component < components; ++component) {
    own[component].error = is_steep(pool, index, component) ? HUGE_VAL : own[component].error;
  }
}

TWINBENCH_INLINE void finish_pair(const MemberPool& pool, int pair) {
  const int components = pool.found.components;
  compare_with_parent(pool.weights, pool.regions, components,
                      {pool.pending[2 * Count{pair}], pool.pending[2 * Count{pair} + 1]},
                      pool.parents + Count{pair} * components);
}

/// One look at one slot. A `Team` has a `size` and each thread's `lane()`. All of them call
/// `sum(x)`, `most(x)`, `before(flag, total)`, which counts the earlier lanes' flags and adds all
/// to `total`, and `reserve(pairs)`, which gives the first of that many pending pairs.
template <class Team>
class MemberReview {
 public:
  TWINBENCH_INLINE MemberReview(Team& team, const MemberPool& pool, int slot)
      : team_(team),
        pool_(pool),
        slot_(slot),
        components_(pool.found.components),
        first_(slot * pool.capacity),
        count_(pool.counts[slot]) {}

  TWINBENCH_INLINE void run() {
    if (count_ <= 0) {
      return;
    }
    bool has_mass = true;
    for (int component = 0; component < components_; ++component) {
      Estimate own{};
      for (int place = first_ + team_.lane(); place < first_ + count_; place += Team::size) {
        own += contribution(pool_.regions, components_, place, component);
      }
      totals_[component] = {team_.sum(own.value), team_.sum(own.error), team_.sum(own.magnitude),
                            team_.sum(own.noise)};
      has_mass = has_mass && totals_[component].magnitude > 0;
    }
    const Count evaluations = (2 * Count{count_} - (1 << pool_.cover_bits)) * pool_.points;
    const Status status =
        has_mass ? judge(pool_.goal, totals_, components_, evaluations) : Status::only_zeros;
    int count = status == Status::converged && !is_concentrated() ? 0 : hard_member;
    if (status == Status::budget_spent) {
      count = cut_worst();
    }
    if (team_.lane() == 0) {
      pool_.counts[slot_] = count;
      pool_.evaluations[slot_] = evaluations;
      for (int component = 0; component < components_ && count == 0; ++component) {
        pool_.integrals[Count{slot_} * components_ + component] = totals_[component].value;
        pool_.errors[Count{slot_} * components_ + component] = totals_[component].error;
      }
    }
  }

 private:
  /// Whether its mass lies in so small a part that the first regions could have missed another.
  [[nodiscard]] TWINBENCH_INLINE bool is_concentrated() const {
    const Domain& domain = pool_.domain;
    double worst = 0;
    for (int component = 0; component < components_; ++component) {
      double own = 0;
      for (int place = first_ + team_.lane(); place < first_ + count_; place += Team::size) {
        const double share =
            pool_.regions.estimates[Count{place} * components_ + component].magnitude /
            totals_[component].magnitude;
        double density = share;
        for (int axis = 0; axis < domain.dimensions; ++axis) {
          density *= (domain.upper[axis] - domain.lower[axis]) /
                     (2 * pool_.regions.intervals[Count{place} * domain.dimensions + axis].radius);
        }
        own += share * density;
      }
      worst = larger(worst, team_.sum(own));
    }
    return worst > static_cast<double>(pool_.points << pool_.cover_bits) / 2;
  }

  /// A region's error, in tolerances.
  [[nodiscard]] TWINBENCH_INLINE double urgency(int place) const {
    double worst = 0;
    for (int component = 0; component < components_ && place < first_ + count_; ++component) {
      const Estimate& own = pool_.regions.estimates[Count{place} * components_ + component];
      worst = larger(worst, (own.error - own.noise) / pool_.goal.tolerance(totals_[component]));
    }
    return worst > 0 && pool_.regions.cuts[place] >= 0 ? worst : 0;
  }

  /// Gives the slot's new count.
  TWINBENCH_INLINE int cut_worst() {
    constexpr double near_the_worst = 0.125;
    double worst = 0;
    for (int place = first_ + team_.lane(); place < first_ + count_; place += Team::size) {
      worst = larger(worst, urgency(place));
    }
    const double least = near_the_worst * team_.most(worst);
    int cuts = 0;
    for (int place = first_; place < first_ + count_; place += Team::size) {
      team_.before(urgency(place + team_.lane()) > least, cuts);
    }
    cuts = cuts < pool_.most_cuts ? cuts : pool_.most_cuts;
    if (cuts == 0 || count_ + cuts > pool_.capacity) {
      return hard_member;
    }
    const int first_pair = team_.reserve(cuts);
    for (int start = first_, made = 0; made < cuts; start += Team::size) {
      const int place = start + team_.lane();
      const bool chosen = urgency(place) > least;
      const int earlier = made;
      if (const int own = earlier + team_.before(chosen, made); chosen && own < cuts) {
        const Count pair = first_pair + own;
        pool_.pending[2 * pair] = place;
        pool_.pending[2 * pair + 1] = first_ + count_ + own;
        bisect(pool_.regions, pool_.domain.dimensions, components_, place, first_ + count_ + own,
               pool_.parents + pair * components_);
      }
    }
    return count_ + cuts;
  }

  Team& team_;
  const MemberPool& pool_;
  int slot_;
  int components_;
  int first_;
  int count_;
  Estimate totals_[max_components];
};

}  // namespace twinbench::cubature::detail
