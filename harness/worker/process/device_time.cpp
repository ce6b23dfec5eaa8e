#include "worker/process/device_time.hpp"

#include <boost/core/demangle.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "worker/process/stopwatch.hpp"

namespace twinbench::harness {
namespace {

constexpr double nanosecond = 1e-9;

struct TracedCall {
  double seconds = 0;
  std::vector<GpuOperation> operations;
};

/// Nothing for a call that left the GPU idle, or whose records lack their times.
std::optional<TracedCall> as_call(std::vector<GpuOperation> operations) {
  if (operations.empty() || std::ranges::any_of(operations, [](const GpuOperation& one) {
        return one.start == 0 || one.end < one.start;
      })) {
    return std::nullopt;
  }
  std::ranges::sort(operations, {}, &GpuOperation::start);
  const std::uint64_t end = std::ranges::max(operations, {}, &GpuOperation::end).end;
  return TracedCall{static_cast<double>(end - operations.front().start) * nanosecond,
                    std::move(operations)};
}

/// In the order of their first launches.
std::vector<KernelRecord> kernels_of(const TracedCall& call) {
  std::vector<KernelRecord> kernels;
  std::vector<double> longest;
  for (const GpuOperation& operation : call.operations) {
    if (!operation.kernel) {
      continue;
    }
    const std::size_t place =
        std::ranges::find(kernels, operation.kernel->name, &KernelRecord::name) - kernels.begin();
    kernels.resize(std::max(kernels.size(), place + 1));
    longest.resize(kernels.size(), -1);
    const double seconds = static_cast<double>(operation.end - operation.start) * nanosecond;
    KernelRecord sum = seconds > longest[place] ? *operation.kernel : kernels[place];
    sum.seconds = kernels[place].seconds + seconds;
    sum.launches = kernels[place].launches + 1;
    kernels[place] = std::move(sum);
    longest[place] = std::max(longest[place], seconds);
  }
  for (KernelRecord& kernel : kernels) {
    kernel.name =
        kernel.name.starts_with("_Z") ? boost::core::demangle(kernel.name.c_str()) : kernel.name;
  }
  return kernels;
}

}  // namespace

void take_device_time(Session& session) {
  session.housekeeping("starting to trace the GPU");
  const Cupti* cupti = session.instruments.cupti(session.result.no_device_time);
  if (cupti == nullptr) {
    return;
  }
  // Calls go on for `min_time`, within these numbers. A slow call has no need of company.
  constexpr int fewest_calls = 5;
  constexpr int most_calls = 100;
  constexpr double slow = 0.05;
  std::vector<TracedCall> calls;
  double spent = 0;
  for (int made = 0;
       made < most_calls && spent < std::max(session.task.min_time, made < fewest_calls ? slow : 0);
       ++made) {
    session.announce_calls();
    spent += time_once([&] {
      if (const CacheFlusher* flusher = session.instruments.flusher()) {
        flusher->flush();
      }
      if (made == 0 || session.instruments.flusher() != nullptr) {
        static_cast<void>(cupti->take());
      }
      session.call(Phase::compute);
      if (std::optional<TracedCall> call = as_call(cupti->take())) {
        calls.push_back(std::move(*call));
      }
    });
  }
  if (!calls.empty()) {
    std::ranges::sort(calls, {}, &TracedCall::seconds);
    const TracedCall& median = calls[(calls.size() - 1) / 2];
    session.result.device_seconds = median.seconds;
    session.result.kernels = kernels_of(median);
  }
}

}  // namespace twinbench::harness
