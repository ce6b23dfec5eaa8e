// Rollouts of QMDP on the GPU, with the bits of the CPU's. For plain C++ sources.
#pragma once

#include <twinbench/pomdp/detail/device_launch.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>
#include <twinbench/pomdp/qmdp.hpp>

#include <span>

namespace twinbench::pomdp {
namespace detail {

const void* qmdp_kernel();

}  // namespace detail

/// Holds a copy of the policy and its model, and a belief for each episode that runs at once.
class DeviceQmdp : public DeviceWork {
 public:
  /// Throws `std::invalid_argument` for a block size that cannot work.
  DeviceQmdp(const Qmdp& policy, const Episodes& episodes, const CudaOptions& options = {})
      : DeviceWork(detail::with_whole_warps(options), usual_block_size),
        episodes_(episodes),
        tables_(policy.tables().words()),
        model_(policy.tables().model_at(tables_.data())),
        transition_offsets_(std::span(policy.model().transitions.offsets)),
        transitions_(std::span(policy.model().transitions.elements)),
        sensor_offsets_(std::span(policy.model().sensor.offsets)),
        sensor_(std::span(policy.model().sensor.elements)),
        start_(std::span(policy.model().start)),
        values_(policy.values()),
        view_(policy.view()),
        sum_(detail::cuda_kernels<detail::Kernels, TableModel>().add_totals, episodes.count),
        blocks_(detail::workspaces_that_fit(
            std::min<std::size_t>(detail::divide_up<std::size_t>(episodes.count, block_size()),
                                  resident_blocks(detail::qmdp_kernel(), block_size())),
            block_size() * view_.scratch_size() * sizeof(double), 0)),
        scratch_(blocks_ * block_size() * view_.scratch_size()) {
    view_.transitions = {transition_offsets_.data(), transitions_.data()};
    view_.sensor = {sensor_offsets_.data(), sensor_.data()};
    view_.start = start_.data();
    view_.values = values_.data();
  }

  /// Does not wait. `totals` and `returns`, which may be empty, are on the GPU.
  void launch(RandomStream stream, Totals* totals, std::span<float> returns = {}) const {
    detail::validate(detail::outline_of(model_), {}, episodes_, returns.size());
    check_cuda(cudaMemsetAsync(scratch_.data(), 0, scratch_.span().size_bytes(), cuda_stream()),
               "clearing the beliefs");
    detail::RolloutCall call{{}, episodes_, stream, returns.empty() ? nullptr : returns.data()};
    double* scratch = scratch_.data();
    Totals* partial = sum_.partial();
    detail::queue_in_parts({detail::qmdp_kernel(), blocks_, block_size()}, cuda_stream(), call,
                           transitions_.size(),
                           // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion)
                           {&model_, &view_, &call, &scratch, &partial});
    sum_.add_into(totals, cuda_stream());
  }

  /// Waits for the totals.
  [[nodiscard]] Totals run(RandomStream stream, std::span<float> returns = {}) const {
    return detail::fetch_totals(*this, [&](Totals* totals) { launch(stream, totals, returns); });
  }

 private:
  static constexpr int usual_block_size = 128;

  Episodes episodes_;
  DeviceArray<std::uint32_t> tables_;
  TableModel model_;
  DeviceArray<std::uint32_t> transition_offsets_;
  DeviceArray<Entry> transitions_;
  DeviceArray<std::uint32_t> sensor_offsets_;
  DeviceArray<Entry> sensor_;
  DeviceArray<Entry> start_;
  DeviceArray<double> values_;
  detail::QmdpView view_;
  detail::DeviceSum sum_;
  std::size_t blocks_;
  DeviceArray<double> scratch_;
};

}  // namespace twinbench::pomdp
