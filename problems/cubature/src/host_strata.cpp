// The regions and maps of the sampling methods, on the host.
#include "evaluator.hpp"
#include "importance.hpp"

namespace twinbench::cubature::detail {
namespace {

struct OneThread {
  template <class Work>
  void each(const Work& work) const {
    for (int bin = 0; bin < bins; ++bin) {
      work(bin);
    }
  }

  template <class Work>
  void once(const Work& work) const {
    work();
  }
};

class HostStrata final : public Strata {
 public:
  HostStrata(const Plan& plan, const StrataLimits& limits, Host host)
      : dimensions_(plan.dimensions),
        components_(plan.components),
        host_(host),
        maps_(static_cast<std::size_t>(limits.regions) * dimensions_),
        interactions_(maps_.size()),
        sums_(static_cast<std::size_t>(limits.items) * components_),
        kept_(std::make_unique_for_overwrite<double[]>(limits.kept * components_)) {}

  void reset(const Task& task) override {
    task_ = &task;
    fault_.clear();
    for (int axis = 0; axis < dimensions_; ++axis) {
      make_uniform(OneThread{}, maps_[axis], task.domain.lower[axis], task.domain.upper[axis]);
    }
  }

  void train(const LatticePass& pass) override {
    evaluate(pass);
    const Count maps = Count{pass.regions} * dimensions_;
    whole_team_ranges(maps, 1, host_.threads, [&](Count map, Count end) {
      MapScratch scratch{};
      for (; map < end; ++map) {
        const int region = static_cast<int>(map) / dimensions_;
        fit_map(OneThread{}, pass,
                training_of(pass, region, kept_.get(), sums_.data(), components_), region,
                static_cast<int>(map) % dimensions_, dimensions_, maps_[map], scratch);
        interactions_[map] = scratch.interaction;
      }
    });
  }

  std::span<const LatticeSum> sample(const LatticePass& pass) override {
    evaluate(pass);
    totals_.resize(static_cast<std::size_t>(pass.regions) * pass.replicates * components_);
    for (int total = 0; total < std::ssize(totals_); ++total) {
      totals_[total] = sum_chunks(sums_.data(), total, pass.chunks, components_);
    }
    return totals_;
  }

  void split(std::span<const int> chosen, int regions) override {
    MapScratch scratch{};
    for (const int region : chosen) {
      const int cut = axis_to_split(interactions_.data(), region, dimensions_);
      for (int axis = 0; axis < dimensions_; ++axis) {
        split_map(OneThread{}, axis == cut, maps_[region * dimensions_ + axis],
                  maps_[regions * dimensions_ + axis], scratch);
      }
      ++regions;
    }
  }

  const std::vector<double>& fault() override { return fault_; }

 private:
  void evaluate(const LatticePass& pass) {
    const LatticeJob job{task_, &pass, maps_.data(), components_, sums_.data(), kept_.get()};
    host_.evaluator->sample(job);
    for (int sum = 0; sum < pass.items() * components_ && fault_.empty(); ++sum) {
      const int item = sum / components_;
      const Count point = is_finite(sums_[sum].value) ? -1 : host_.plain->find_fault(job, item);
      if (point >= 0) {
        fault_.resize(dimensions_);
        locate_in_lattice(pass, maps_.data(), dimensions_, item, point, fault_.data());
      }
    }
  }

  int dimensions_;
  int components_;
  Host host_;
  std::vector<AxisMap> maps_;
  std::vector<double> interactions_;
  std::vector<LatticeSum> sums_;
  std::unique_ptr<double[]> kept_;
  std::vector<LatticeSum> totals_;
  const Task* task_ = nullptr;
  std::vector<double> fault_;
};

}  // namespace

std::unique_ptr<Strata> host_strata(const Plan& plan, const StrataLimits& limits, Host host) {
  return std::make_unique<HostStrata>(plan, limits, host);
}

}  // namespace twinbench::cubature::detail
