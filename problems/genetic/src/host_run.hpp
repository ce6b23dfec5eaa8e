// One run on the CPU: its memory, and all that happens between its generations.
#pragma once

#include <twinbench/genetic/detail/kernels.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <vector>

namespace twinbench::genetic::detail {

/// Elements that are not initialised, aligned for any vector.
template <class Element>
class Buffer {
 public:
  explicit Buffer(std::size_t size) {
    // Parents are read at random, which huge pages make much faster.
    constexpr std::size_t huge_page = std::size_t{1} << 21;
    const std::size_t alignment = size * sizeof(Element) < huge_page ? 128 : huge_page;
    const std::size_t bytes = round_up(size * sizeof(Element), alignment);
    data_.reset(static_cast<Element*>(std::aligned_alloc(alignment, bytes)));
    if (!data_) {
      throw std::bad_alloc();
    }
    if (alignment == huge_page) {
      madvise(data_.get(), bytes, MADV_HUGEPAGE);
    }
  }

  [[nodiscard]] Element* data() const { return data_.get(); }

 private:
  struct Free {
    void operator()(Element* data) const { std::free(data); }
  };
  std::unique_ptr<Element, Free> data_;
};

/// In the shape that ranking.hpp gives.
template <class Real>
Summary<Real> combine(std::span<const Summary<Real>> parts) {
  Summary<Real> whole;
  std::array<double, tile_size> sums{};
  for (std::size_t index = 0; index < parts.size(); ++index) {
    whole.add(parts[index]);
    sums[index % tile_size] += parts[index].sum;
  }
  whole.sum = sum_by_halving(sums.data());
  return whole;
}

template <class Real>
class alignas(128) HostRun {
 public:
  explicit HostRun(const Plan<Real>& plan)
      : plan_(plan),
        halves_{Half(plan), Half(plan)},
        groups_(plan.groups),
        ranks_(plan.elites == 0 ? 0
                                : std::clamp<std::size_t>(std::size_t{plan.elites} * group_size,
                                                          plan.groups, plan.population)) {}

  void begin(const Arrays<Real>& arrays, RandomStream stream, std::uint32_t run) {
    arrays_ = arrays;
    run_ = run;
    generation_ = generation_of(plan_, arrays_, stream, run, 0);
    point_at_halves();
  }

  /// Threads may make different groups at once.
  void make(MakeGroup<Real>* make_group, const void* objective, std::uint32_t group,
            Real* scratch) {
    groups_[group] = make_group(objective, plan_, generation_, group, scratch);
  }

  /// Once its groups are made, records a generation. Returns whether another follows.
  bool advance() {
    const Summary<Real> whole = combine<Real>(groups_);
    write_history(plan_, arrays_, run_, generation_.number, whole);
    if (generation_.number == 0 || whole.best.key > best_) {
      best_ = whole.best.key;
      improved_at_ = generation_.number;
      if (arrays_.best_genome != nullptr) {
        std::copy_n(generation_.genes + std::size_t{whole.best.place} * plan_.dimensions,
                    plan_.dimensions, arrays_.best_genome + std::size_t{run_} * plan_.dimensions);
      }
    }
    const bool is_stalled =
        plan_.patience > 0 && generation_.number - improved_at_ == plan_.patience;
    if (at_target() || is_stalled || generation_.number == plan_.generations) {
      finish();
      return false;
    }
    if (plan_.elites > 0) {
      generation_.last_elite = find_last_elite();
    }
    ++generation_.number;
    point_at_halves();
    return true;
  }

  [[nodiscard]] bool at_target() const { return best_ >= plan_.target; }

 private:
  struct Half {
    explicit Half(const Plan<Real>& plan)
        : genes(std::size_t{plan.population} * plan.dimensions + widest),
          keys(std::size_t{plan.tiles} * tile_size),
          controls(plan.is_differential ? std::size_t{plan.tiles} * tile_size : 1) {}

    Buffer<Real> genes;
    Buffer<Key<Real>> keys;
    Buffer<std::uint32_t> controls;
  };

  void point_at_halves() {
    const Half& children = halves_[generation_.number % 2];
    const Half& parents = halves_[1 - generation_.number % 2];
    generation_.genes = children.genes.data();
    generation_.keys = children.keys.data();
    generation_.parent_genes = parents.genes.data();
    generation_.parent_keys = parents.keys.data();
    generation_.controls = children.controls.data();
    generation_.parent_controls = parents.controls.data();
  }

  Rank<Real> last_elite_among(std::size_t count) {
    const auto last = ranks_.begin() + plan_.elites - 1;
    std::nth_element(ranks_.begin(), last, ranks_.begin() + static_cast<std::ptrdiff_t>(count),
                     [](Rank<Real> left, Rank<Real> right) { return outranks(left, right); });
    return *last;
  }

  /// Every elite is in one of the groups with the fittest bests, so only those are searched.
  Rank<Real> find_last_elite() {
    Rank<Real> floor = Summary<Real>().best;
    if (plan_.elites <= plan_.groups) {
      std::ranges::transform(groups_, ranks_.begin(), &Summary<Real>::best);
      floor = last_elite_among(plan_.groups);
    }
    std::size_t count = 0;
    for (std::uint32_t group = 0; group < plan_.groups; ++group) {
      if (outranks(floor, groups_[group].best)) {
        continue;
      }
      const std::uint32_t end = std::min((group + 1) * group_size, plan_.population);
      for (std::uint32_t place = group * group_size; place < end; ++place) {
        ranks_[count] = {generation_.keys[place], place};
        count += outranks(floor, ranks_[count]) ? 0 : 1;
      }
    }
    return last_elite_among(count);
  }

  /// Null arrays stand for a generation that never was.
  void write_population(std::size_t age, const Real* genes, const Key<Real>* keys) const {
    const Real nan = fitness_of<Real>(nan_key<Real>);
    const std::size_t first = (2 * std::size_t{run_} + age) * plan_.population;
    for (std::uint32_t place = 0; arrays_.fitnesses != nullptr && place < plan_.population;
         ++place) {
      arrays_.fitnesses[first + place] = keys != nullptr ? fitness_of<Real>(keys[place]) : nan;
    }
    const std::size_t size = std::size_t{plan_.population} * plan_.dimensions;
    if (arrays_.populations != nullptr && genes != nullptr) {
      std::copy_n(genes, size, arrays_.populations + first * plan_.dimensions);
    } else if (arrays_.populations != nullptr) {
      std::fill_n(arrays_.populations + first * plan_.dimensions, size, nan);
    }
  }

  void finish() const {
    const std::uint32_t last = generation_.number;
    write_outcome(arrays_, run_, last, best_);
    for (std::uint32_t number = last + 1; number <= plan_.generations; ++number) {
      write_history(plan_, arrays_, run_, number, {});
    }
    write_population(0, last > 0 ? generation_.parent_genes : nullptr,
                     last > 0 ? generation_.parent_keys : nullptr);
    write_population(1, generation_.genes, generation_.keys);
    if (last == 0 && generation_.parents != nullptr) {
      std::fill_n(generation_.parents, 2 * std::size_t{plan_.population}, -1);
    }
  }

  Plan<Real> plan_;
  std::array<Half, 2> halves_;
  std::vector<Summary<Real>> groups_;
  std::vector<Rank<Real>> ranks_;
  Arrays<Real> arrays_{};
  std::uint32_t run_ = 0;
  Generation<Real> generation_{};
  Key<Real> best_ = 0;
  std::uint32_t improved_at_ = 0;
};

}  // namespace twinbench::genetic::detail
