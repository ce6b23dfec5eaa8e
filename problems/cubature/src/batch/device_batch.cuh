// Batches on the GPU. As many members as have slots are a wave.
//
//   regions  | slot 0's | slot 1's | ... |
//   pending  the regions that await the rule, of all slots, in the order in which warps claimed
//   room
//
// A pass is three kernels: the integrand's applies the rule to the pending regions, a thread
// estimates each, and a warp reviews each slot. No result depends on the order of the pending
// regions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <twinbench/cubature/detail/kernels.cuh>
#include "../device_memory.hpp"
#include "batch_solver.hpp"

namespace twinbench::cubature::detail {

inline constexpr int member_threads = 128;

struct WarpTeam {
  static constexpr int size = 32;

  PendingRegions* next;

  TWINBENCH_INLINE static int lane() {
#ifdef __CUDA_ARCH__
    return static_cast<int>(threadIdx.x % size);
#else
    return 0;
#endif
  }

  /// Every lane adds in the same order, but for the sides of each addition.
  TWINBENCH_INLINE static double sum(double value) {
#ifdef __CUDA_ARCH__
    for (int distance = size / 2; distance > 0; distance /= 2) {
      value += __shfl_xor_sync(whole_warp, value, distance);
    }
#endif
    return value;
  }

  TWINBENCH_INLINE static double most(double value) {
#ifdef __CUDA_ARCH__
    for (int distance = size / 2; distance > 0; distance /= 2) {
      value = larger(value, __shfl_xor_sync(whole_warp, value, distance));
    }
#endif
    return value;
  }

  TWINBENCH_INLINE static int before([[maybe_unused]] bool flag, [[maybe_unused]] int& total) {
#ifdef __CUDA_ARCH__
    const unsigned votes = __ballot_sync(whole_warp, flag);
    total += __popc(votes);
    return __popc(votes & ((1U << lane()) - 1));
#else
    return 0;
#endif
  }

  [[nodiscard]] TWINBENCH_INLINE int reserve(int pairs) const {
#ifdef __CUDA_ARCH__
    pairs = __shfl_sync(whole_warp, lane() == 0 ? atomicAdd(&next->regions, 2 * pairs) / 2 : 0, 0);
#endif
    return pairs;
  }
};

static __global__ void cover_slots(const __grid_constant__ MemberPool pool, int slots,
                                   PendingRegions* batch) {
  const int index = static_cast<int>(blockIdx.x * member_threads + threadIdx.x);
  if (index == 0) {
    *batch = {slots << pool.cover_bits, 1};
  }
  if (index < slots << pool.cover_bits) {
    cover_part(pool, index >> pool.cover_bits, index & ((1 << pool.cover_bits) - 1));
    pool.evaluations[index >> pool.cover_bits] = 0;
  }
}

/// It also empties the list, which only the host's count `pending` now describes.
static __global__ void __launch_bounds__(member_threads)
    estimate_slots(const __grid_constant__ MemberPool pool, int pending, bool is_first,
                   PendingRegions* batch) {
  const int index = static_cast<int>(blockIdx.x * member_threads + threadIdx.x);
  if (index == 0) {
    batch->regions = 0;
  }
  if (index < pending) {
    estimate_pending(pool, index, is_first);
  }
  __syncwarp();
  if (index < pending && !is_first && index % 2 == 1) {
    finish_pair(pool, index / 2);
  }
}

static __global__ void __launch_bounds__(member_threads)
    review_slots(const __grid_constant__ MemberPool pool, int slots, PendingRegions* batch) {
  const int slot = static_cast<int>(blockIdx.x * (member_threads / WarpTeam::size) +
                                    threadIdx.x / WarpTeam::size);
  if (slot < slots) {
    WarpTeam team{batch};
    MemberReview(team, pool, slot).run();
  }
}

/// The memory of a wave.
struct Slots {
  Slots(const Plan& plan, const SlotSizes& sizes, Count slots, std::size_t integrand_bytes)
      : count(slots),
        integrands(slots * integrand_bytes),
        intervals(slots * sizes.capacity * plan.dimensions),
        estimates(slots * sizes.capacity * plan.components),
        cuts(slots * sizes.capacity),
        lines(slots * sizes.pending * sizes.line),
        sums(slots * sizes.pending * plan.components * summed_orbits),
        pending(slots * sizes.pending),
        parents(slots * sizes.most_cuts * plan.components),
        counts(slots),
        integrals(slots * plan.components),
        errors(slots * plan.components),
        evaluations(slots) {}

  Count count;
  DeviceArray<std::byte> integrands;
  DeviceArray<Interval> intervals;
  DeviceArray<Estimate> estimates;
  DeviceArray<signed char> cuts;
  DeviceArray<double> lines;
  DeviceArray<double> sums;
  DeviceArray<int> pending;
  DeviceArray<double> parents;
  DeviceArray<int> counts;
  DeviceArray<double> integrals;
  DeviceArray<double> errors;
  DeviceArray<Count> evaluations;
};

class DeviceBatch final : public BasicBatchSolver {
 public:
  DeviceBatch(const Plan& own_plan, Device device, std::unique_ptr<Backend> backend)
      : BasicBatchSolver(own_plan, std::move(backend)),
        device_(device),
        blocks_(16 * device_attribute(cudaDevAttrMultiProcessorCount)),
        codes_(std::span<const NodeCode>(rule.codes)) {}

 private:
  void solve_small(Integrands integrands, const Domain& domain,
                   std::span<const double> far_pairs) override {
    constexpr Count most_regions = Count{1} << 30;
    const Count slots =
        std::min({static_cast<Count>(integrands.count),
                  most_regions / std::max<Count>(sizes.capacity, sizes.pending),
                  std::max<Count>(plan.options.max_memory /
                                      (sizes.bytes + static_cast<Count>(integrands.bytes_each)),
                                  1)});
    if (!slots_ || slots_->count < slots ||
        slots_->integrands.size() < slots * integrands.bytes_each) {
      slots_.reset();
      slots_.emplace(plan, sizes, slots, integrands.bytes_each);
    }
    if (far_pairs_.size() < far_pairs.size()) {
      far_pairs_ = DeviceArray<double>(far_pairs.size());
    }
    if (!far_pairs.empty()) {
      device_.send(far_pairs.data(), far_pairs.size(), far_pairs_.data());
    }
    const Slots& own = *slots_;
    MemberPool pool = pool_for(domain);
    pool.regions = {own.intervals.data(), own.estimates.data(), own.cuts.data()};
    pool.found = {own.lines.data(),          own.sums.data(), 1,
                  own.count * sizes.pending, plan.components, 1};
    pool.pending = own.pending.data();
    pool.parents = own.parents.data();
    pool.counts = own.counts.data();
    pool.integrals = own.integrals.data();
    pool.errors = own.errors.data();
    pool.evaluations = own.evaluations.data();
    for (std::size_t first = 0; first < integrands.count; first += slots) {
      const int count = static_cast<int>(std::min<std::size_t>(slots, integrands.count - first));
      device_.send(static_cast<const std::byte*>(integrands[first]), count * integrands.bytes_each,
                   own.integrands.data());
      run_wave(pool, integrands[first], own.integrands.data(), count,
               static_cast<int>(far_pairs.size()) / (2 * plan.dimensions));
      collect(pool, first, count);
    }
  }

  static int blocks_for(Count threads) {
    return static_cast<int>((threads - 1) / member_threads + 1);
  }

  /// `any` of the integrands tells the launcher which kernels to take.
  void run_wave(const MemberPool& pool, const void* any, const void* functions, int count,
                int far_pairs) {
    cudaStream_t stream = device_.stream;
    int pending = count << pool.cover_bits;
    cover_slots<<<blocks_for(pending), member_threads, 0, stream>>>(pool, count, batch_.data());
    if (far_pairs > 0) {
      const RiseLaunch rises{functions, far_pairs_.data(), pool.counts, far_pairs, plan.dimensions};
      device_.launcher(any, {Kernel::rise, count, 0, stream, &rises});
    }
    const int team = rule_team(plan.dimensions);
    const MemberRuleLaunch launch{
        {pool.domain, rule.layout, pool.found, codes_.data(), batch_.data(), pool.pending,
         pool.regions.intervals, fault_.data(), team},
        functions,
        pool.capacity};
    for (bool is_first = true; pending > 0; is_first = false) {
      device_.launcher(any,
                       {Kernel::member_rule, std::min(blocks_, blocks_for(Count{pending} * team)),
                        table_bytes(launch.rule), stream, &launch});
      estimate_slots<<<blocks_for(pending), member_threads, 0, stream>>>(pool, pending, is_first,
                                                                         batch_.data());
      review_slots<<<blocks_for(Count{count} * WarpTeam::size), member_threads, 0, stream>>>(
          pool, count, batch_.data());
      check_cuda(cudaGetLastError(), "reviewing a batch's members");
      pending = device_.fetch(batch_.data(), 1).front().regions;
    }
  }

  void collect(const MemberPool& pool, std::size_t first, std::size_t count) {
    const auto copy = [&](void* target, const void* source, std::size_t bytes) {
      check_cuda(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToHost, device_.stream),
                 "copying from the GPU");
    };
    const std::size_t components = result.components;
    counts_.resize(count);
    copy(&result.integral[first * components], pool.integrals, count * components * sizeof(double));
    copy(&result.error[first * components], pool.errors, count * components * sizeof(double));
    copy(&result.evaluations[first], pool.evaluations, count * sizeof(Count));
    copy(counts_.data(), pool.counts, count * sizeof(int));
    device_.wait();
    for (std::size_t slot = 0; slot < count; ++slot) {
      result.status[first + slot] = counts_[slot] == 0 ? Status::converged : Status::budget_spent;
    }
  }

  void solve_hard(Integrands integrands, const Box& box, RandomStream stream,
                  std::span<const std::size_t> members) override {
    for (const std::size_t member : members) {
      if (!solver_) {
        solver_ = device_solver(hard_plan, device_.launcher, device_.stream);
      }
      result.hard.at(member) = solver_->solve(integrands[member], box, stream);
    }
  }

  Device device_;
  int blocks_;
  DeviceArray<NodeCode> codes_;
  DeviceArray<PendingRegions> batch_{1};
  DeviceArray<Word> fault_{1};  ///< which nothing reads, since a bad value spoils its member's sum
  DeviceArray<double> far_pairs_{0};
  std::optional<Slots> slots_;
  std::vector<int> counts_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace twinbench::cubature::detail
