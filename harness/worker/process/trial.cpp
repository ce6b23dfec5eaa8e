#include "worker/process/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <thread>

#include "worker/process/descriptors.hpp"
#include "worker/process/poison.hpp"
#include "worker/process/stopwatch.hpp"

namespace twinbench::harness {
namespace {

/// Noise only adds to a time, so the least of a few is the truest.
double least_time(const std::function<void()>& action) {
  constexpr int tries = 5;
  double least = HUGE_VAL;
  for (int count = 0; count < tries; ++count) {
    least = std::min(least, time_once(action));
  }
  return least;
}

/// What plain copying of these arrays takes, into memory that is newly mapped.
double seconds_to_copy(const std::vector<ArrayLayout>& arrays) {
  std::size_t bytes = 0;
  for (const ArrayLayout& array : arrays) {
    bytes += array.bytes();
  }
  constexpr std::size_t largest_sample = std::size_t{4} << 20;
  const std::vector<std::byte> sample(std::clamp<std::size_t>(bytes, 1, largest_sample));
  const double seconds = least_time(
      [&] { std::memcpy(allocate_pages(sample.size()).get(), sample.data(), sample.size()); });
  return seconds * static_cast<double>(bytes) / static_cast<double>(sample.size());
}

class TrialCaller {
 public:
  explicit TrialCaller(Session& session) : session_(session), task_(session.task) {}

  void make_calls() {
    for (const TrialCall& call : task_.trial.calls) {
      make_call(call);
    }
    if (task_.trial.inspection && session_.result.faults.empty()) {
      inspect(*task_.trial.inspection);
    }
  }

 private:
  /// As in a timed batch, the implementation sees no upload between two calls that are alike. But
  /// copying the inputs evicts a library such as cuBLAS from the host's caches, so calls whose
  /// times are compared all follow such a copy.
  void switch_to(const TrialCall& call) {
    const bool new_inputs = !current_ || current_->other_inputs != call.other_inputs;
    if (new_inputs || call.cold) {
      Pack pack(own_descriptor(call.other_inputs ? reference_descriptor : inputs_descriptor));
      session_.load(pack.map(call.other_inputs ? task_.trial.other_inputs : task_.prepared.inputs));
    }
    if (new_inputs || current_->seed != call.seed ||
        (call.cold && !session_.runner.sees_transfers())) {
      session_.upload(call.seed);
    }
    current_ = call;
  }

  void make_call(const TrialCall& call) {
    switch_to(call);
    if (call.poisoned) {
      session_.poison(first_poison);
    }
    if (call.cold) {
      session_.housekeeping("emptying the caches");
      session_.instruments.flusher()->flush();
    }
    double seconds = 0;
    if (call.runs) {
      session_.announce_calls();
      seconds = time_once([&] { session_.call(Phase::compute); });
      look_for_late_writes();
    }
    session_.observe(call.kept).seconds = seconds;
  }

  void look_for_late_writes() {
    constexpr std::size_t watched_calls = 6;
    if (session_.result.snapshots.size() >= watched_calls || !session_.result.faults.empty()) {
      return;
    }
    const std::vector<std::byte> on_return = session_.runner.sample_outputs();
    if (!on_return.empty()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      if (session_.runner.sample_outputs() != on_return) {
        add_fault(
            "its outputs were still changing after run had returned, so it leaves the work to a "
            "background thread");
      }
    }
  }

  void inspect(const TrialCall& call) {
    if (!session_.runner.sees_transfers()) {
      return;
    }
    switch_to(call);
    constexpr double calls_of_an_inspection = 16;
    session_.announce_calls(calls_of_an_inspection * task_.timeout);
    if (const std::string found = session_.runner.inspect(call.seed); !found.empty()) {
      add_fault(found);
    } else if (task_.implementation.device == cpu_device) {
      weigh_transfers();
    }
  }

  /// On the CPU a transfer is at most a copy. So where `run` takes no longer than copying its
  /// outputs, and the transfers take far longer than copying, they are what does the work.
  void weigh_transfers() {
    constexpr double seconds_of_any_call = 50e-6;       // in an interpreter
    constexpr double seconds_of_any_transfer = 100e-6;  // for one array, in a framework
    constexpr double copies_in_a_transfer = 4;
    constexpr double runs_in_a_transfer = 10;
    const Prepared& prepared = task_.prepared;
    const double output_copy = seconds_to_copy(prepared.outputs);
    const double overhead = session_.runner.batch_overhead();
    const double idle_run = output_copy + seconds_of_any_call;
    const double fastest =
        std::ranges::min(session_.result.snapshots, {}, &Snapshot::seconds).seconds;
    if (fastest > 2 * (idle_run + overhead)) {
      return;
    }
    const double with_overhead = least_time([&] { session_.call(Phase::compute); });
    const double run = std::max(with_overhead - overhead, 0.0);
    const double transfers = least_time([&] { session_.call(Phase::total); }) - with_overhead;
    const auto arrays = static_cast<double>(prepared.inputs.size() + prepared.outputs.size());
    const double plain = copies_in_a_transfer * (seconds_to_copy(prepared.inputs) + output_copy) +
                         arrays * seconds_of_any_transfer;
    if (run < idle_run && transfers > std::max(plain, runs_in_a_transfer * run)) {
      add_fault(fmt::format(
          "run takes {:.0f} us, and handing over the arrays takes {:.0f} us, far more than copying "
          "them; so it does the work in upload or download, or leaves it in a lazy array",
          run * 1e6, transfers * 1e6));
    }
  }

  void add_fault(const std::string& detail) {
    session_.result.faults.push_back({"work_in_run", 1, 0, detail});
  }

  Session& session_;
  const VisitTask& task_;
  std::optional<TrialCall> current_;
};

}  // namespace

void make_trial_calls(Session& session) {
  TrialCaller(session).make_calls();
}

}  // namespace twinbench::harness
