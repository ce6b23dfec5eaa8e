// One visit to a case: set up, call, look at the outputs, tear down.
#include <fmt/format.h>

#include <algorithm>

#include "base/digest.hpp"
#include "worker/process/instruments.hpp"
#include "worker/process/poison.hpp"
#include "worker/process/profiler_range.hpp"
#include "worker/process/stopwatch.hpp"
#include "worker/process/subject.hpp"
#include "worker/process/tasks.hpp"

namespace twinbench::harness {
namespace {

class Visitor {
 public:
  Visitor(const VisitTask& task, Subject& subject, Instruments& instruments,
          const Announce& announce)
      : task_(task),
        subject_(subject),
        instruments_(instruments),
        announce_(announce),
        known_keys_(task.known_keys) {}

  Visit visit() {
    set_up();
    if (task_.mode == VisitMode::after_other) {
      load(Pack(reference_descriptor).map(task_.prepared.inputs));
      call_once(first_poison, task_.point.seed + 1);
    }
    Pack input_pack(inputs_descriptor);
    const std::vector<ArrayView> inputs = input_pack.map(task_.prepared.inputs);
    load(inputs);
    if (task_.mode == VisitMode::pilot) {
      pilot();
    } else if (task_.mode == VisitMode::round) {
      round();
    } else {
      call_once(first_poison, task_.point.seed);
      observe();
    }
    if (task_.mode != VisitMode::round) {
      housekeeping("looking for stray writes");
      result_.faults = subject_.faults(inputs);
    }
    slow_step("tearing down");
    instruments_.before_teardown();
    subject_.teardown();
    result_.memory = instruments_.memory();
    return std::move(result_);
  }

 private:
  /// Setup may compile, so a timeout that suits a quick call would be unfair to it.
  void slow_step(const char* activity) const {
    constexpr double least_timeout = 10;
    announce_({activity, std::max(task_.timeout, least_timeout)});
  }

  void housekeeping(const char* activity) const {
    announce_({activity, task_.housekeeping_timeout});
  }

  void set_up() {
    result_.library = subject_.library();
    result_.start_seconds = time_once([&] { subject_.start(); });
    instruments_.after_start();
    slow_step("setting up");
    {
      const ProfilerRange range("setup");
      result_.setup_seconds = time_once([&] { result_.resolved_settings = subject_.setup(); });
    }
    instruments_.after_setup();
    housekeeping("allocating its arrays");
    subject_.allocate();
  }

  void load(const std::vector<ArrayView>& inputs) {
    housekeeping("loading its inputs");
    subject_.load(inputs);
    slow_step("uploading");
    const ProfilerRange range("upload");
    subject_.upload();
  }

  void poison(std::byte pattern) {
    housekeeping("poisoning its outputs");
    subject_.poison(pattern);
  }

  void call_once(std::byte pattern, std::uint64_t seed) {
    poison(pattern);
    announce_({"running", task_.timeout});
    const ProfilerRange range("run");
    subject_.call(Phase::compute, 1, seed);
  }

  double time_calls(Phase phase, std::int64_t calls) {
    // A batch gets the timeout of one call, and ample time for the others.
    const double grace = calls > 1 ? 1 + 10 * task_.min_time : 0;
    poison(first_poison);
    if (instruments_.flusher() != nullptr) {
      return time_cold_calls(phase, calls, grace);
    }
    announce_({"running", task_.timeout, grace});
    double seconds = 0;
    const auto batch = [&] {
      seconds = time_batch(calls, [&] { subject_.call(phase, calls, task_.point.seed); });
    };
    if (phase == Phase::compute) {
      result_.joules = instruments_.meter(calls, batch);
    } else {
      batch();
    }
    return seconds;
  }

  double time_cold_calls(Phase phase, std::int64_t calls, double grace) {
    constexpr double time_to_flush = 10;
    announce_({"running", task_.timeout, grace + time_to_flush});
    double seconds = 0;
    for (std::int64_t count = 0; count < calls; ++count) {
      flush_seconds_ = time_once([&] { instruments_.flusher()->flush(); });
      seconds += time_once([&] { subject_.call(phase, 1, task_.point.seed); });
    }
    return seconds / static_cast<double>(calls);
  }

  Calibration calibrate_phase(Phase phase, double min_time) {
    // Flushes count towards the time, or a quick call would need thousands.
    Calibration found = calibrate(min_time, [&](std::int64_t calls) {
      const double seconds = time_calls(phase, calls);
      return seconds + flush_seconds_;
    });
    found.seconds -= flush_seconds_;
    observe();
    return found;
  }

  void pilot() {
    const double first_call = time_calls(Phase::compute, 1);
    observe();
    constexpr double overhead_share = 0.005;
    const bool cold = instruments_.flusher() != nullptr;
    const double overhead = subject_.batch_overhead();
    const double min_time = std::max(task_.min_time, cold ? 0 : overhead / overhead_share);
    const Calibration compute = calibrate_phase(Phase::compute, min_time);
    if (constexpr double tolerable = 0.02; cold && overhead > tolerable * compute.seconds) {
      throw Declined(fmt::format(
          "`cache: cold` times each call alone, and asking a command for a call takes over {}% "
          "of this one's time",
          100 * tolerable));
    }
    const Calibration total =
        subject_.transfers() ? calibrate_phase(Phase::total, min_time) : compute;
    // Warming up would double the cost of a slow case, so it is left out where it shows no gain.
    constexpr double no_slower = 1.02;
    result_.pace = {compute.calls, total.calls, first_call > no_slower * compute.seconds,
                    compute.seconds};
    constexpr std::int64_t few_calls = 4;
    result_.pace.warm_up = result_.pace.warm_up || compute.calls > few_calls;
    result_.compute_seconds = compute.seconds;
    result_.total_seconds = total.seconds;
  }

  void round() {
    if (task_.pace.warm_up) {
      call_once(first_poison, task_.point.seed);
    }
    result_.compute_seconds = time_calls(Phase::compute, task_.pace.compute_calls);
    result_.total_seconds = result_.compute_seconds;
    instruments_.add_flags(result_.flags);
    observe();
    if (subject_.transfers()) {
      result_.total_seconds = time_calls(Phase::total, task_.pace.total_calls);
      instruments_.add_flags(result_.flags);
      observe();
    }
  }

  Outputs fetch_outputs() {
    slow_step("downloading");
    const ProfilerRange range("download");
    return subject_.outputs();
  }

  /// Takes a snapshot of the last call's outputs, and hands them over if they are new.
  void observe() {
    const Outputs outputs = fetch_outputs();
    housekeeping("hashing its outputs");
    Snapshot& snapshot = result_.snapshots.emplace_back();
    snapshot.digest = digest_arrays(outputs.arrays);
    snapshot.converged = outputs.converged;
    snapshot.message = outputs.message;
    if (!task_.wants_arrays || std::ranges::count(known_keys_, snapshot.key()) > 0) {
      return;
    }
    known_keys_.push_back(snapshot.key());
    Pack pack(outputs_descriptor);
    const std::vector<ArrayLayout>& copies =
        snapshot.arrays.emplace(pack.add_copies(outputs.arrays));
    if (std::ranges::any_of(outputs.arrays, holds_poison)) {
      snapshot.faults = confirm_unwritten(pack.map(copies));
    }
  }

  std::vector<Check> confirm_unwritten(const std::vector<ArrayView>& suspects) {
    call_once(second_poison, task_.point.seed);
    const Outputs again = fetch_outputs();
    housekeeping("looking for unwritten outputs");
    std::vector<Check> faults;
    for (std::size_t index = 0; index < std::min(suspects.size(), again.arrays.size()); ++index) {
      if (const std::optional<Check> fault = find_unwritten(suspects[index], again.arrays[index])) {
        faults.push_back(*fault);
      }
    }
    return faults;
  }

  const VisitTask& task_;
  Subject& subject_;
  Instruments& instruments_;
  const Announce& announce_;
  std::vector<std::string> known_keys_;
  double flush_seconds_ = 0;  // of the last flush
  Visit result_;
};

}  // namespace

Visit visit_case(const VisitTask& task, const Announce& announce) {
  try {
    Instruments instruments(task);
    const std::unique_ptr<Subject> subject =
        task.implementation.command.empty() ? library_subject(task) : command_subject(task);
    return Visitor(task, *subject, instruments, announce).visit();
  } catch (const Declined& declined) {
    Visit visit;
    visit.declined = declined.what();
    return visit;
  }
}

}  // namespace twinbench::harness
