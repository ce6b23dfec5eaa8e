// The regions and maps of the sampling methods, on the device. The host sees only each replicate's
// sums.
//
//   maps  [region][axis][bin]
//
// To reset, fit or split the maps, a block takes one axis of one region, and a thread one bin.
#pragma once

#include <twinbench/cubature/detail/launches.hpp>

#include "device_memory.hpp"
#include "importance.hpp"

namespace twinbench::cubature::detail {

/// A block with a thread for each bin.
struct BinBlock {
  template <class Work>
  TWINBENCH_INLINE void each([[maybe_unused]] const Work& work) const {
#ifdef __CUDA_ARCH__
    work(static_cast<int>(threadIdx.x));
    __syncthreads();
#endif
  }

  template <class Work>
  TWINBENCH_INLINE void once([[maybe_unused]] const Work& work) const {
#ifdef __CUDA_ARCH__
    if (threadIdx.x == 0) {
      work();
    }
    __syncthreads();
#endif
  }
};

static __global__ void reset_maps(const __grid_constant__ Domain domain, AxisMap* maps,
                                  Word* fault) {
  make_uniform(BinBlock{}, maps[blockIdx.x], domain.lower[blockIdx.x], domain.upper[blockIdx.x]);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *fault = no_fault;
  }
}

/// A block for each axis of each region.
static __global__ void fit_maps(const __grid_constant__ LatticeLaunch launch, AxisMap* maps,
                                double* interactions, int components) {
  __shared__ MapScratch scratch;
  if (*launch.fault != no_fault) {
    return;
  }
  const int dimensions = launch.domain.dimensions;
  const int region = static_cast<int>(blockIdx.x) / dimensions;
  fit_map(BinBlock{}, launch.pass,
          training_of(launch.pass, region, launch.kept, launch.sums, components), region,
          static_cast<int>(blockIdx.x) % dimensions, dimensions, maps[blockIdx.x], scratch);
  if (threadIdx.x == 0) {
    interactions[blockIdx.x] = scratch.interaction;
  }
}

struct Chosen {
  int regions[max_strata / 2];
};

static __global__ void split_maps(const __grid_constant__ Chosen chosen, int regions,
                                  int dimensions, AxisMap* maps, const double* interactions) {
  __shared__ MapScratch scratch;
  const int pair = static_cast<int>(blockIdx.x) / dimensions;
  const int axis = static_cast<int>(blockIdx.x) % dimensions;
  const int region = chosen.regions[pair];
  split_map(BinBlock{}, axis == axis_to_split(interactions, region, dimensions),
            maps[region * dimensions + axis], maps[(regions + pair) * dimensions + axis], scratch);
}

/// Where the first value that was not finite came from. Later passes may add faults of their own.
struct FaultReport {
  double where[max_dimensions];
  bool found;
};

/// Totals each replicate's chunks, and locates a fault while the maps are still those that led to
/// it.
static __global__ void finish_lattice(const __grid_constant__ LatticeLaunch launch, int components,
                                      int count, LatticeSum* totals, FaultReport* report) {
  const LatticePass& pass = launch.pass;
  const int total = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (total < count) {
    totals[total] = sum_chunks(launch.sums, total, pass.chunks, components);
  }
  if (const Word fault = *launch.fault; total == 0 && fault != no_fault && !report->found) {
    const int item = fault_owner(fault);
    const int dimensions = launch.domain.dimensions;
    locate_in_lattice(pass, launch.maps, dimensions, item, fault_point(fault), report->where);
    report->found = true;
  }
}

class DeviceStrata final : public Strata {
 public:
  DeviceStrata(const Plan& plan, const StrataLimits& limits, Device device)
      : device_(device),
        components_(plan.components),
        maps_(static_cast<std::size_t>(limits.regions) * plan.dimensions),
        interactions_(maps_.size()),
        sums_(static_cast<std::size_t>(limits.items) * components_),
        kept_(limits.kept * components_),
        totals_(static_cast<std::size_t>(limits.regions) * replicates * components_) {}

  void reset(const Task& task) override {
    task_ = &task;
    where_.clear();
    report_.data()->found = false;
    maps_are_reset_ = false;
  }

  void train(const LatticePass& pass) override {
    const LatticeLaunch launch = evaluate(pass, 0);
    fit_maps<<<pass.regions * launch.domain.dimensions, bins, 0, device_.stream>>>(
        launch, maps_.data(), interactions_.data(), components_);
    check_cuda(cudaGetLastError(), "fitting the maps");
  }

  std::span<const LatticeSum> sample(const LatticePass& pass) override {
    const int count = pass.regions * pass.replicates * components_;
    evaluate(pass, count);
    device_.wait();
    if (const FaultReport& report = *report_.data(); report.found) {
      where_.assign(report.where, report.where + task_->domain.dimensions);
    }
    return {totals_.data(), static_cast<std::size_t>(count)};
  }

  void split(std::span<const int> chosen, int regions) override {
    Chosen list{};
    std::copy(chosen.begin(), chosen.end(), list.regions);
    const int dimensions = task_->domain.dimensions;
    split_maps<<<chosen.size() * dimensions, bins, 0, device_.stream>>>(
        list, regions, dimensions, maps_.data(), interactions_.data());
    check_cuda(cudaGetLastError(), "splitting the maps");
  }

  const std::vector<double>& fault() override { return where_; }

 private:
  LatticeLaunch evaluate(const LatticePass& pass, int totals) {
    const Domain& domain = task_->domain;
    if (!maps_are_reset_) {
      reset_maps<<<domain.dimensions, bins, 0, device_.stream>>>(domain, maps_.data(),
                                                                 fault_.data());
      maps_are_reset_ = true;
    }
    const LatticeLaunch launch{domain,       pass,         maps_.data(),
                               sums_.data(), kept_.data(), fault_.data()};
    device_.launcher(task_->integrand, {Kernel::lattice, pass.items(),
                                        sizeof(double) * kernel_threads * domain.dimensions,
                                        device_.stream, &launch});
    finish_lattice<<<totals / 32 + 1, 32, 0, device_.stream>>>(launch, components_, totals,
                                                               totals_.data(), report_.data());
    check_cuda(cudaGetLastError(), "summing a lattice");
    return launch;
  }

  Device device_;
  int components_;
  DeviceArray<AxisMap> maps_;
  DeviceArray<double> interactions_;
  DeviceArray<LatticeSum> sums_;
  DeviceArray<double> kept_;
  DeviceArray<Word> fault_{1};
  PinnedArray<LatticeSum> totals_;
  PinnedArray<FaultReport> report_{1};
  const Task* task_ = nullptr;
  bool maps_are_reset_ = false;
  std::vector<double> where_;
};

}  // namespace twinbench::cubature::detail
