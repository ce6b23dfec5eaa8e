#include <algorithm>

#include "block_kernels.hpp"

namespace twinbench::cubature::detail {
namespace {

/// Points that repay waking a thread.
constexpr Count points_in_a_grain = 2048;

/// Doubles that start on a cache line.
class AlignedDoubles {
 public:
  explicit AlignedDoubles(std::size_t size) : lines_(size / block_multiple + 1) {}

  double* data() { return lines_.front().values; }

 private:
  struct alignas(64) Line {
    double values[block_multiple];
  };
  std::vector<Line> lines_;
};

class BlockEvaluator final : public Evaluator {
 public:
  BlockEvaluator(const Plan& plan, BlockFunction function, CpuOptions cpu, int block)
      : plan_(plan),
        function_(function),
        cpu_(cpu),
        capacity_(round_up(block, block_multiple)),
        stride_(capacity_ + block_multiple) {  // so that the rows do not share their cache sets
    const int rows = plan.dimensions + plan.components + 1;
    for (int thread = 0; thread < cpu.threads; ++thread) {
      buffers_.emplace_back(static_cast<std::size_t>(stride_) * rows);
      bins_.emplace_back(stride_);
    }
  }

  void apply_rule(const RuleJob& job) override {
    if (listed_ == 0) {
      tabulate(*job.rule);
    }
    const NodeTable table{nodes_.data(), listed_};
    dispatch(cpu_.instruction_set, [&](auto set) {
      share_out(job.regions * job.found.slices, job.slice_length,
                [&](const BlockSpace& space, Count first, Count end) {
                  apply_rule_to_items<decltype(set)::value>(job, table, space, first, end);
                });
    });
  }

  void sample(const LatticeJob& job) override {
    dispatch(cpu_.instruction_set, [&](auto set) {
      share_out(job.pass->items(), job.pass->chunk_size(),
                [&](const BlockSpace& space, Count first, Count end) {
                  sample_items<decltype(set)::value>(job, space, first, end);
                });
    });
  }

 private:
  void tabulate(const Rule& rule) {
    listed_ = round_up(rule.layout.listed, block_multiple);
    nodes_ = AlignedDoubles(static_cast<std::size_t>(listed_) * plan_.dimensions);
    for (int axis = 0; axis < plan_.dimensions; ++axis) {
      for (int point = 0; point < std::min(listed_, rule.layout.points); ++point) {
        nodes_.data()[axis * listed_ + point] = rule.node(point, axis);
      }
    }
  }

  /// Gives runs of the items, which have about `points` each, to threads with their own buffers.
  template <class Kernel>
  void share_out(Count items, Count points, const Kernel& kernel) {
    const Count grain = std::max<Count>(points_in_a_grain / points, 1);
    const auto run = [&](std::size_t thread, std::size_t first, std::size_t end) {
      double* coordinates = buffers_[thread].data();
      double* values = coordinates + Count{stride_} * plan_.dimensions;
      double* weights = values + Count{stride_} * plan_.components;
      kernel(BlockSpace{function_, coordinates, values, weights, bins_[thread].data(), capacity_,
                        stride_},
             static_cast<Count>(first), static_cast<Count>(end));
    };
    balanced_team_ranges(items, grain, cpu_.threads, run);
  }

  Plan plan_;
  BlockFunction function_;
  CpuOptions cpu_;
  int capacity_;
  int stride_;
  std::vector<AlignedDoubles> buffers_;
  std::vector<std::vector<Word>> bins_;
  AlignedDoubles nodes_{0};
  int listed_ = 0;
};

}  // namespace

std::unique_ptr<Evaluator> block_evaluator(const Plan& plan, BlockFunction function, CpuOptions cpu,
                                           int block) {
  const int cached = plan.dimensions + plan.components <= 12 ? 256 : 128;
  return std::make_unique<BlockEvaluator>(plan, function, cpu, block > 0 ? block : cached);
}

}  // namespace twinbench::cubature::detail
