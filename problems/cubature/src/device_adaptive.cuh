// The host's part in the adaptive method on the device. It queues passes ahead of the device,
// without knowing how large they are, until it reads that the device has stopped.
#pragma once

#include "device_memory.hpp"
#include "pool_kernels.cuh"

namespace twinbench::cubature::detail {

/// How the memory is shared between the regions and the values of one batch.
struct PoolSizes {
  PoolSizes(const Plan& plan, const RuleLayout& layout, Count memory) {
    constexpr Count most_scratch = Count{1} << 26;
    const Count sum_bytes = Count{8} * summed_orbits * plan.components;
    const Count member_bytes = Count{8} * (layout.starts[0] + 1) * plan.components + sum_bytes + 4;
    const Count region_bytes =
        plan.dimensions * bytes_of<Interval> + 2 + plan.components * bytes_of<Estimate>;
    items = std::min<Count>(memory / 16 / sum_bytes, 16384);
    members = std::max<Count>(std::min(most_scratch, memory / 4) / member_bytes, 2);
    const Count rest = memory - memory / 8 - members * member_bytes;
    regions = region_capacity(plan, layout.points, rest, region_bytes);
    members = std::min(members, 2 * regions) / 2 * 2;
  }

  Count items;
  Count members;
  Count regions;
};

class DeviceAdaptive final : public Refiner {
 public:
  DeviceAdaptive(const Plan& plan, Count memory, Device device)
      : device_(device),
        rule_(plan.dimensions),
        sizes_(plan, rule_.layout, memory),
        blocks_(device_attribute(cudaDevAttrMultiProcessorCount)),
        codes_(std::span<const NodeCode>(rule_.codes)),
        intervals_(sizes_.regions * plan.dimensions),
        estimates_(sizes_.regions * plan.components),
        cuts_(sizes_.regions),
        ranks_(sizes_.regions),
        lines_(sizes_.members * rule_.layout.starts[0] * plan.components),
        sums_(std::max(sizes_.members, sizes_.items) * plan.components * summed_orbits),
        folded_((sizes_.items / most_unfolded_slices + 1) * plan.components * summed_orbits),
        members_(sizes_.members),
        parents_(sizes_.members / 2 * plan.components),
        block_totals_(static_cast<std::size_t>(blocks_) * plan.components),
        block_counts_(static_cast<std::size_t>(blocks_) * ranks),
        pool_{.weights = rule_.weights,
              .domain = {},
              .goal = {},
              .capacity = {sizes_.regions, sizes_.members / 2, rule_.layout.points},
              .regions = {intervals_.data(), estimates_.data(), cuts_.data()},
              .found = {lines_.data(), sums_.data(), 1, sizes_.members, plan.components, 1},
              .folded = folded_.data(),
              .members = members_.data(),
              .parents = parents_.data(),
              .region_ranks = ranks_.data(),
              .block_totals = block_totals_.data(),
              .block_counts = block_counts_.data(),
              .fault = fault_.data(),
              .report = report_.data(),
              .team = rule_team(plan.dimensions),
              .most_items = static_cast<int>(sizes_.items)} {}

  void start(const Task& task) override {
    task_ = &task;
    pool_.domain = task.domain;
    started_ = false;
  }

  Progress advance(const Goal& goal) override {
    pool_.goal = goal;
    if (!started_) {
      if (rule_.layout.points > goal.limit) {
        return no_progress();
      }
      start_pool<<<1, 1, 0, device_.stream>>>(pool_, states_.data() + parity_);
      check_cuda(cudaGetLastError(), "starting the regions");
      started_ = true;
    }
    PoolReport& report = *report_.data();
    report.passes = 0;
    report.stopped = false;
    queue_pass(1);
    for (int pass = 1; !report.stopped; ++pass) {
      queue_pass(pass + 1);  // so that the device never waits
      for (unsigned spins = 1; report.passes < pass && !report.stopped; ++spins) {
        if (spins % spins_between_queries == 0) {
          const cudaError_t status = cudaStreamQuery(device_.stream);
          check_cuda(status == cudaErrorNotReady ? cudaSuccess : status, "integrating on the GPU");
        }
      }
    }
    device_.wait();
    return report.progress;
  }

  std::vector<double> locate(Word fault) override {
    const int dimensions = pool_.domain.dimensions;
    const Count place = device_.fetch(members_.data() + fault_owner(fault), 1).front();
    return rule_point(rule_, device_.fetch(intervals_.data() + place * dimensions, dimensions),
                      static_cast<int>(fault_point(fault)));
  }

 private:
  static constexpr unsigned spins_between_queries = 1U << 18;

  void queue_pass(int pass) {
    PoolState* before = states_.data() + parity_;
    parity_ = 1 - parity_;
    PoolState* after = states_.data() + parity_;
    const Domain& domain = pool_.domain;
    const RuleLaunch launch{domain,         rule_.layout,    pool_.found,       codes_.data(),
                            &before->batch, members_.data(), intervals_.data(), fault_.data(),
                            pool_.team};
    device_.launcher(task_->integrand,
                     {Kernel::rule, 16 * blocks_, table_bytes(launch), device_.stream, &launch});
    twinbench::detail::KernelLaunch{reinterpret_cast<const void*>(advance_pool),
                                    static_cast<std::size_t>(blocks_), pool_threads, 0, true}
        // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion)
        .queue(device_.stream, {&pool_, &before, &after, &pass});
  }

  Device device_;
  Rule rule_;
  PoolSizes sizes_;
  int blocks_;
  DeviceArray<NodeCode> codes_;
  DeviceArray<Interval> intervals_;
  DeviceArray<Estimate> estimates_;
  DeviceArray<signed char> cuts_;
  DeviceArray<unsigned char> ranks_;
  DeviceArray<double> lines_;
  DeviceArray<double> sums_;
  DeviceArray<double> folded_;
  DeviceArray<int> members_;
  DeviceArray<double> parents_;
  DeviceArray<Estimate> block_totals_;
  DeviceArray<int> block_counts_;
  DeviceArray<Word> fault_{1};
  DeviceArray<PoolState> states_{2};
  PinnedArray<PoolReport> report_{1};
  Pool pool_;
  const Task* task_ = nullptr;
  int parity_ = 0;
  bool started_ = false;
};

}  // namespace twinbench::cubature::detail
