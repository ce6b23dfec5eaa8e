// The timing loop.
#pragma once

#include <cstdint>
#include <functional>

namespace twinbench::harness {

/// The wall-clock seconds for each of `calls` calls, which `batch` makes when it is invoked.
double time_batch(std::int64_t calls, const std::function<void()>& batch);

/// The wall-clock seconds of something that is done once.
double time_once(const std::function<void()>& action);

struct Calibration {
  std::int64_t calls = 1;  ///< enough to last `min_time`
  double seconds = 0;      ///< for one
};

/// Times ever larger batches until one is long enough to judge by. `time_calls` gives the seconds
/// for each call of a batch of that size.
Calibration calibrate(double min_time, const std::function<double(std::int64_t)>& time_calls);

}  // namespace twinbench::harness
