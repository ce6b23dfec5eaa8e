// Globally adaptive bisection on the host. Each pass ranks the regions by their errors, cuts the
// worst, and applies the rule to the halves.
#include <algorithm>
#include <array>

#include "evaluator.hpp"
#include "selection.hpp"

namespace twinbench::cubature::detail {
namespace {

/// The regions whose totals are summed together. It is fixed, so threads do not change the bits.
constexpr Count regions_in_a_sum = 2048;

Selection select_ranks(const std::array<int, ranks>& counts, double allowed, Appetite appetite,
                       Count room) {
  double total = 0;
  for (int rank = 0; rank < ranks - 1; ++rank) {
    total += counts[rank] * share_of(rank);
  }
  const Quota quota(total, allowed, appetite, room);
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
    slice_length_ = (slice_length_ + block_multiple - 1) / block_multiple * block_multiple;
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
      for (std::size_t pair = 0; pair < members_.size() / 2; ++pair) {
        compare_with_parent(rule_.weights, regions_, components_,
                            {members_[2 * pair], members_[2 * pair + 1]},
                            &parents_[pair * components_]);
      }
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
      whole_team_ranges(job.regions, 32, host_.threads, [&](Count member, Count end) {
        for (; member < end; ++member) {
          estimate_region(rule_.weights, task_->domain, job.found, member, regions_,
                          job.members[member]);
        }
      });
    }
    progress_.evaluations += std::ssize(members_) * capacity_.points;
  }

  void sum_regions() {
    std::vector<Estimate> parts(((count_ - 1) / regions_in_a_sum + 1) * components_);
    whole_team_ranges(count_, regions_in_a_sum, host_.threads, [&](Count first, Count end) {
      for (; first < end; first += regions_in_a_sum) {
        for (int component = 0; component < components_; ++component) {
          Estimate part{};
          for (Count place = first; place < std::min<Count>(end, first + regions_in_a_sum);
               ++place) {
            part += contribution(regions_, components_, place, component);
          }
          parts[first / regions_in_a_sum * components_ + component] = part;
        }
      }
    });
    std::fill_n(progress_.totals, components_, Estimate{});
    for (std::size_t part = 0; part < parts.size(); ++part) {
      progress_.totals[part % components_] += parts[part];
    }
  }

  /// Makes the halves the members. False if no region is worth cutting.
  bool cut_worst(const Goal& goal, Count room) {
    Ranking ranking{};
    plan_ranking(goal, progress_, components_, ranking);
    ranks_.resize(count_);
    whole_team_ranges(count_, regions_in_a_sum, host_.threads, [&](Count place, Count end) {
      for (; place < end; ++place) {
        ranks_[place] = static_cast<std::uint8_t>(rank_of(ranking, regions_, components_, place));
      }
    });
    std::array<int, ranks> counts{};
    for (const std::uint8_t rank : ranks_) {
      ++counts[rank];
    }
    const Selection selection =
        select_ranks(counts, ranking.allowed, {0.5, 4096 / capacity_.points}, room);
    if (selection.cuts == 0) {
      return false;
    }
    members_.clear();
    for (int place = 0; std::ssize(members_) < 2 * selection.cuts; ++place) {
      if (ranks_[place] < selection.end) {
        members_.push_back(place);
        members_.push_back(static_cast<int>(count_++));
      }
    }
    parents_.resize(selection.cuts * components_);
    whole_team_ranges(selection.cuts, 512, host_.threads, [&](Count pair, Count end) {
      for (; pair < end; ++pair) {
        bisect(regions_, dimensions_, components_, members_[2 * pair], members_[2 * pair + 1],
               &parents_[pair * components_]);
      }
    });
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
};

}  // namespace

std::unique_ptr<Refiner> host_adaptive(const Plan& plan, Count memory, Host host) {
  return std::make_unique<HostAdaptive>(plan, memory, host);
}

}  // namespace twinbench::cubature::detail
