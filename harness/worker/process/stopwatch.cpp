#include "worker/process/stopwatch.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <optional>
#include <stdexcept>

namespace twinbench::harness {
namespace {

/// Google Benchmark's own reporter prints, and crashes when it is used twice.
class QuietReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    seconds = runs.at(0).real_accumulated_time / static_cast<double>(runs.at(0).iterations);
  }

  std::optional<double> seconds;
};

}  // namespace

double time_batch(std::int64_t calls, const std::function<void()>& batch) {
  // The library aborts if its loop is left early, so an error waits here until the loop is over.
  std::exception_ptr error;
  const auto loop = [&](benchmark::State& state) {
    while (state.KeepRunningBatch(calls)) {
      try {
        batch();
      } catch (...) {
        error = std::current_exception();
      }
    }
  };
  benchmark::RegisterBenchmark("batch", loop)->Iterations(calls)->Repetitions(1)->UseRealTime();
  QuietReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  if (error) {
    std::rethrow_exception(error);
  }
  if (!reporter.seconds) {
    throw std::runtime_error("Google Benchmark did not run the timing loop");
  }
  return *reporter.seconds;
}

double time_once(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Calibration calibrate(double min_time, const std::function<double(std::int64_t)>& time_calls) {
  constexpr double most_calls = 1e9;
  constexpr double fastest_growth = 10;
  const double enough = min_time / 4;
  for (double calls = 1;;) {
    const double seconds = time_calls(static_cast<std::int64_t>(calls));
    if (seconds * calls >= enough || calls >= most_calls) {
      const double needed = min_time > 0 ? std::ceil(min_time / seconds) : 1;
      return {static_cast<std::int64_t>(std::clamp(needed, 1.0, most_calls)), seconds};
    }
    calls = std::min({std::ceil(2 * enough / seconds), calls * fastest_growth, most_calls});
  }
}

}  // namespace twinbench::harness
