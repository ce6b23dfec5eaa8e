// The schedule of `vegas` and `suave`. Suave is after Hahn, "Cuba - a library for multidimensional
// numerical integration" (2005), and `vegas` is the same with one region.
//
// Work goes in generations. Each splits the regions with the most variance, trains their maps, and
// then samples them all afresh. So no estimate uses a point that helped to choose its own maps or
// regions, and the replicates are independent and unbiased. Once maps and regions are frozen, a
// generation doubles the lattice and keeps the points that it had.
#include <twinbench/common/philox.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

#include "lattice.hpp"
#include "refiner.hpp"

namespace twinbench::cubature::detail {
namespace {

/// Student's t for 31 degrees of freedom, passed in either direction once in a million.
constexpr double student_factor = 6.07;

constexpr int first_level = 8;
constexpr int last_level = 41;
constexpr int least_training_level = 11;
constexpr int most_training_level = 17;
constexpr int last_trained_level = 15;
constexpr int first_trainings = 3;
constexpr int most_items = 4096;

int level_of(Count points) {
  return static_cast<int>(std::bit_width(static_cast<Word>(points))) - 1;
}

/// The variance of the mean of replicates, as its square root. The squares are kept in range.
double standard_error(std::span<const double> means) {
  const double mean = std::accumulate(means.begin(), means.end(), 0.0) / replicates;
  double spread = 0;
  for (const double one : means) {
    spread = std::max(spread, std::abs(one - mean));
  }
  double squares = 0;
  for (const double one : means) {
    squares += spread > 0 ? (one - mean) / spread * ((one - mean) / spread) : 0;
  }
  return spread * std::sqrt(squares / (replicates * (replicates - 1)));
}

class Sampler final : public SamplingRefiner {
 public:
  Sampler(const Plan& plan, const StrataLimits& limits, std::unique_ptr<Strata> strata)
      : components_(plan.components), limits_(limits), strata_(std::move(strata)) {}

  void start(const Task& task) override {
    strata_->reset(task);
    stream_ = task.stream;
    progress_ = no_progress();
    regions_ = 1;
    level_ = first_level - 1;
    passes_ = 0;
  }

  Progress advance(const Goal& goal) override {
    for (;;) {
      progress_.paused = false;
      if (level_ >= first_level) {
        progress_.status = progress_.fault != no_fault
                               ? Status::non_finite
                               : judge(goal, progress_.totals, components_, progress_.evaluations);
      }
      const Generation next = next_generation();
      if (progress_.status != Status::budget_spent || level_ == last_level ||
          next.cost > static_cast<double>(goal.limit - progress_.evaluations)) {
        return progress_;
      }
      progress_.paused = progress_.evaluations >= goal.pause;
      if (progress_.paused) {
        return progress_;
      }
      run(next, goal);
    }
  }

  Progress glance(int level) override {
    sampled_ = make_pass(level, replicates, false);
    sums_.assign(std::size_t{replicates} * components_, {});
    add_samples(Count{replicates} << level);
    progress_.status = progress_.fault != no_fault ? Status::non_finite : Status::budget_spent;
    progress_.paused = true;
    return progress_;
  }

  std::vector<double> locate(Word /*fault*/) override { return strata_->fault(); }

 private:
  struct Generation {
    int splits;
    int trainings;
    int training_level;
    double cost;
  };

  [[nodiscard]] Generation next_generation() const {
    Generation next{};
    const int level = level_ + 1;
    if (level > first_level + 1) {
      next.splits = std::min((regions_ + 1) / 2, limits_.regions - regions_);
    }
    const int regions = regions_ + next.splits;
    if (level <= last_trained_level || next.splits > 0) {
      next.trainings = level == first_level ? first_trainings : 2;
      next.training_level =
          std::min({level + 3, most_training_level, level_of(limits_.kept / regions)});
    }
    const int sampled_level = next.trainings > 0 ? level : level - 1;
    next.cost = regions * (next.trainings * std::ldexp(1, next.training_level) +
                           std::ldexp(replicates, sampled_level));
    return next;
  }

  LatticePass make_pass(int level, int copies, bool extending) {
    const PhiloxBlock<std::uint32_t> words = random_block(stream_, passes_++);
    LatticePass pass{
        {}, Word{words.x} << 32 | words.y, regions_, copies, 1, level, extending, copies == 1};
    std::ranges::copy(lattice_vector, pass.vector);
    while (2 * pass.items() <= limits_.items && pass.chunk_size() > 512) {
      pass.chunks *= 2;
    }
    return pass;
  }

  void run(const Generation& next, const Goal& goal) {
    ++level_;
    if (next.splits > 0) {
      strata_->split(worst_regions(next.splits, goal), regions_);
      regions_ += next.splits;
    }
    for (int training = 0; training < next.trainings; ++training) {
      strata_->train(make_pass(next.training_level, 1, false));
    }
    if (next.trainings > 0) {
      sampled_ = make_pass(level_, replicates, false);
      sums_.assign(static_cast<std::size_t>(regions_) * replicates * components_, {});
    } else {
      const Word key = sampled_.key;
      sampled_ = make_pass(level_, replicates, true);
      sampled_.key = key;
    }
    add_samples(static_cast<Count>(next.cost));
  }

  void add_samples(Count evaluations) {
    const std::span<const LatticeSum> added = strata_->sample(sampled_);
    for (std::size_t index = 0; index < sums_.size(); ++index) {
      sums_[index].value += added[index].value;
      sums_[index].magnitude += added[index].magnitude;
    }
    progress_.evaluations += evaluations;
    progress_.fault = strata_->fault().empty() ? no_fault : 0;
    for (int component = 0; component < components_; ++component) {
      progress_.totals[component] = estimate(0, regions_, component);
    }
  }

  /// Over the regions from `first` up to `end`.
  [[nodiscard]] Estimate estimate(int first, int end, int component) const {
    const double per_point = std::ldexp(1, -sampled_.level);
    std::array<double, replicates> means{};
    Estimate total{};
    for (int region = first; region < end; ++region) {
      for (int copy = 0; copy < replicates; ++copy) {
        const LatticeSum& sum = sums_[(region * replicates + copy) * components_ + component];
        means[copy] += sum.value * per_point;
        total.magnitude += sum.magnitude * per_point / replicates;
      }
    }
    total.value = std::accumulate(means.begin(), means.end(), 0.0) / replicates;
    total.noise = 16 * rounding_share * total.magnitude;
    total.error = std::max(student_factor * standard_error(means), total.noise);
    return total;
  }

  [[nodiscard]] std::vector<int> worst_regions(int count, const Goal& goal) const {
    std::vector<double> shares(regions_);
    for (int component = 0; component < components_; ++component) {
      const double tolerance = std::max(goal.tolerance(progress_.totals[component]), 1e-300);
      for (int region = 0; region < regions_; ++region) {
        const double error = estimate(region, region + 1, component).error;
        shares[region] = std::max(shares[region], error / tolerance);
      }
    }
    std::vector<int> order(regions_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order,
                             [&](int left, int right) { return shares[left] > shares[right]; });
    order.resize(count);
    return order;
  }

  int components_;
  StrataLimits limits_;
  std::unique_ptr<Strata> strata_;
  RandomStream stream_;
  std::uint64_t passes_ = 0;
  int regions_ = 1;
  int level_ = 0;
  LatticePass sampled_{};
  std::vector<LatticeSum> sums_;  ///< by region, replicate and component
  Progress progress_{};
};

}  // namespace

StrataLimits strata_limits(const Plan& plan, Method method, Count memory) {
  // A third each for the maps, the training points and the sums.
  const Count third = memory / 3;
  const Count least_kept = Count{1} << least_training_level;
  const Count map_bytes = plan.dimensions * bytes_of<AxisMap>;
  const Count point_bytes = plan.components * bytes_of<double>;
  const Count wanted = method == Method::suave ? max_strata : 1;
  const Count items = std::clamp<Count>(third / (6 * point_bytes), replicates, most_items);
  const Count regions = std::clamp<Count>(
      std::min({third / map_bytes, third / point_bytes / least_kept, items / replicates}), 1,
      wanted);
  const Count most_kept = std::min(regions << most_training_level, Count{1} << 21);
  return {static_cast<int>(regions), std::clamp(third / point_bytes, least_kept, most_kept),
          static_cast<int>(items)};
}

std::unique_ptr<SamplingRefiner> sampler(const Plan& plan, const StrataLimits& limits,
                                         std::unique_ptr<Strata> strata) {
  return std::make_unique<Sampler>(plan, limits, std::move(strata));
}

}  // namespace twinbench::cubature::detail
