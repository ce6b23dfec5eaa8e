// Globally adaptive bisection on the host. Each pass ranks the regions by their errors, cuts the
// worst, and applies the rule to the halves.
#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "evaluator.hpp"
#include "selection.hpp"

namespace twinbench::cubature::detail {
namespace {

/// The regions that are summed and ranked together. It is fixed, so threads do not change the bits.
constexpr Count regions_in_a_part = 2048;

/// The regions of each rank.
using RankCounts = std::array<int, ranks>;

Selection select_ranks(const RankCounts& counts, double allowed, PassSize pass_size, Count room) {
  double total = 0;
  for (int rank = 0; rank < ranks - 1; ++rank) {
    total += counts[rank] * share_of(rank);
  }
  const Quota quota(total, allowed, pass_size, room);
  int end = 0;
  Count cuts = 0;
  for (double taken = 0; end < ranks - 1 && quota.takes(cuts, taken, counts[end]); ++end) {
    taken += counts[end] * share_of(end);
    cuts += counts[end];
  }
  return {end, std::min(cuts, room)};
}

class HostAdaptive final : public Refiner {
 public:
  HostAdaptive(const Plan& plan, Count memory, Host host)
      : dimensions_(plan.dimensions),
        components_(plan.components),
        host_(host),
        rule_(dimensions_) {
    constexpr int most_slices = 1024;
    constexpr int shortest_slice = 4096;
    const int points = rule_.layout.points;
    slice_length_ = std::min(std::max(shortest_slice, points / most_slices), points);
    slice_length_ = round_up(slice_length_, block_multiple);
    slices_ = (points - 1) / slice_length_ + 1;

    const Count line = Count{rule_.layout.starts[0]} * components_;
    const Count sums = Count{slices_} * components_ * summed_orbits;
    constexpr Count most_scratch = Count{1} << 21;  // bytes, which stay in the caches
    batch_ = std::max<Count>(std::min(most_scratch, memory / 4) / (8 * (line + sums)), 1);
    const Count each = dimensions_ * bytes_of<Interval> + 2 * bytes_of<int> + 2 +
                       components_ * (bytes_of<Estimate> + bytes_of<double>);
    capacity_.points = points;
    capacity_.regions = region_capacity(plan, points, memory - batch_ * 8 * (line + sums), each);
    capacity_.cuts = capacity_.regions;
    lines_.resize(batch_ * line);
    sums_.resize(batch_ * sums);
    // Pages that are never touched cost nothing.
    intervals_ = std::make_unique_for_overwrite<Interval[]>(capacity_.regions * dimensions_);
    estimates_ = std::make_unique_for_overwrite<Estimate[]>(capacity_.regions * components_);
    cuts_ = std::make_unique_for_overwrite<signed char[]>(capacity_.regions);
    regions_ = {intervals_.get(), estimates_.get(), cuts_.get()};
  }

  void start(const Task& task) override {
    task_ = &task;
    progress_ = no_progress();
    count_ = 0;
  }

  Progress advance(const Goal& goal) override {
    if (count_ == 0) {
      if (capacity_.points > goal.limit) {
        return progress_;
      }
      count_ = 1;
      cover_domain(task_->domain, regions_);
      members_.assign(1, 0);
      estimate_members();
      doubt_first_region(regions_, components_);
      sum_regions();
    }
    while (const Count room = review(goal, capacity_, count_, components_, progress_)) {
      if (!cut_worst(goal, room)) {
        progress_.status = Status::rounding;
        break;
      }
      estimate_members();
      sum_regions();
    }
    if (progress_.status == Status::non_finite) {
      find_fault();
    }
    return progress_;
  }

  std::vector<double> locate(Word fault) override {
    const Interval* box = regions_.intervals + Count{members_[fault_owner(fault)]} * dimensions_;
    return rule_point(rule_, {box, box + dimensions_}, static_cast<int>(fault_point(fault)));
  }

 private:
  RuleJob job_from(Count first) {
    const Count regions = std::min<Count>(batch_, std::ssize(members_) - first);
    const Count line = Count{rule_.layout.starts[0]} * components_;
    return {task_,
            &rule_,
            regions_.intervals,
            &members_[first],
            regions,
            slice_length_,
            {lines_.data(), sums_.data(), line, 1, components_, slices_}};
  }

  void estimate_members() {
    for (Count first = 0; first < std::ssize(members_); first += batch_) {
      const RuleJob job = job_from(first);
      host_.evaluator->apply_rule(job);
      // A pair's halves stay in one range, though they may be in two batches.
      const Count odd = first % 2;
      whole_team_ranges(job.regions + odd, 16, host_.threads, [&](Count begin, Count end) {
        for (Count member = std::max<Count>(begin - odd, 0); member < end - odd; ++member) {
          estimate_region(rule_.weights, task_->domain, job.found, member, regions_,
                          job.members[member]);
          if ((first + member) % 2 == 1) {
            compare_with_parent(rule_.weights, regions_, components_,
                                {job.members[member - 1], job.members[member]},
                                &parents_[(first + member) / 2 * components_]);
          }
        }
      });
    }
    progress_.evaluations += std::ssize(members_) * capacity_.points;
  }

  [[nodiscard]] Count parts() const { return (count_ - 1) / regions_in_a_part + 1; }

  /// Calls `body(part, first, end)` for each part of the regions, on any thread.
  template <class Body>
  void each_part(const Body& body) const {
    whole_team_ranges(parts(), 1, host_.threads, [&](Count part, Count end) {
      for (; part < end; ++part) {
        body(part, part * regions_in_a_part, std::min(count_, (part + 1) * regions_in_a_part));
      }
    });
  }

  void sum_regions() {
    std::vector<Estimate> sums(parts() * components_);
    each_part([&](Count part, Count first, Count end) {
      for (int component = 0; component < components_; ++component) {
        Estimate sum{};
        for (Count place = first; place < end; ++place) {
          sum += contribution(regions_, components_, place, component);
        }
        sums[part * components_ + component] = sum;
      }
    });
    std::fill_n(progress_.totals, components_, Estimate{});
    for (std::size_t index = 0; index < sums.size(); ++index) {
      progress_.totals[index % components_] += sums[index];
    }
  }

  /// Fills `ranks_` and `part_counts_`, and returns the sum of the latter.
  RankCounts rank_regions(const Ranking& ranking) {
    ranks_.resize(count_);
    part_counts_.resize(parts());
    each_part([&](Count part, Count first, Count end) {
      RankCounts own{};
      for (Count place = first; place < end; ++place) {
        const int rank = rank_of(ranking, regions_, components_, place);
        ranks_[place] = static_cast<std::uint8_t>(rank);
        ++own[rank];
      }
      part_counts_[part] = own;
    });
    RankCounts counts{};
    for (const RankCounts& own : part_counts_) {
      std::ranges::transform(counts, own, counts.begin(), std::plus());
    }
    return counts;
  }

  /// Makes the halves the members. False if no region is worth cutting.
  bool cut_worst(const Goal& goal, Count room) {
    Ranking ranking{};
    plan_ranking(goal, progress_, components_, ranking);
    constexpr double error_fraction = 0.5;
    constexpr Count free_points = 4096;  // they cost about as much as a pass's bookkeeping
    const Selection selection =
        select_ranks(rank_regions(ranking), ranking.allowed,
                     {error_fraction, free_points / capacity_.points}, room);
    if (selection.cuts == 0) {
      return false;
    }
    // The chosen regions are numbered in order of place, so threads do not change the bits.
    std::vector<Count> first_pairs{0};
    for (const RankCounts& own : part_counts_) {
      first_pairs.push_back(
          std::accumulate(own.begin(), own.begin() + selection.end, first_pairs.back()));
    }
    members_.resize(2 * selection.cuts);
    parents_.resize(selection.cuts * components_);
    each_part([&](Count part, Count place, Count end) {
      for (Count pair = first_pairs[part]; place < end && pair < selection.cuts; ++place) {
        if (ranks_[place] < selection.end) {
          members_[2 * pair] = static_cast<int>(place);
          members_[2 * pair + 1] = static_cast<int>(count_ + pair);
          bisect(regions_, dimensions_, components_, place, count_ + pair,
                 &parents_[pair * components_]);
          ++pair;
        }
      }
    });
    count_ += selection.cuts;
    return true;
  }

  /// Only now are the values looked at one by one, so that a sound integrand does not pay for it.
  void find_fault() {
    for (Count member = 0; member < std::ssize(members_) && progress_.fault == no_fault; ++member) {
      const Estimate* first = regions_.estimates + Count{members_[member]} * components_;
      if (std::any_of(first, first + components_,
                      [](const Estimate& one) { return !is_finite(one.value); })) {
        const Count point = host_.plain->find_fault(job_from(member), 0);
        progress_.fault = point < 0 ? no_fault : fault_at(member, point);
      }
    }
  }

  int dimensions_;
  int components_;
  Host host_;
  Rule rule_;
  int slice_length_;
  int slices_;
  Count batch_;  ///< the regions whose values `lines_` and `sums_` hold
  Capacity capacity_{};
  std::vector<double> lines_;
  std::vector<double> sums_;
  std::unique_ptr<Interval[]> intervals_;
  std::unique_ptr<Estimate[]> estimates_;
  std::unique_ptr<signed char[]> cuts_;
  Regions regions_{};

  const Task* task_ = nullptr;
  Progress progress_{};
  Count count_ = 0;
  std::vector<int> members_;  ///< the regions made last, in pairs
  std::vector<double> parents_;
  std::vector<std::uint8_t> ranks_;
  std::vector<RankCounts> part_counts_;
};

}  // namespace

std::unique_ptr<Refiner> host_adaptive(const Plan& plan, Count memory, Host host) {
  return std::make_unique<HostAdaptive>(plan, memory, host);
}

}  // namespace twinbench::cubature::detail
