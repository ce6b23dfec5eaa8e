// One visit to a case: set up, call, look at the outputs, tear down.
#include <algorithm>
#include <chrono>

#include "base/digest.hpp"
#include "worker/process/poison.hpp"
#include "worker/process/profiler_range.hpp"
#include "worker/process/stopwatch.hpp"
#include "worker/process/subject.hpp"
#include "worker/process/tasks.hpp"

namespace twinbench::harness {
namespace {

class Visitor {
 public:
  Visitor(const VisitTask& task, Subject& subject, const Announce& announce)
      : task_(task), subject_(subject), announce_(announce), known_keys_(task.known_keys) {}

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
    subject_.teardown();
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
    slow_step("setting up");
    {
      const ProfilerRange range("setup");
      const auto start = std::chrono::steady_clock::now();
      result_.resolved_settings = subject_.setup();
      result_.setup_seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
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
    announce_({"running", task_.timeout, grace});
    return time_batch(calls, [&] { subject_.call(phase, calls, task_.point.seed); });
  }

  Calibration calibrate_phase(Phase phase, double min_time) {
    const Calibration found =
        calibrate(min_time, [&](std::int64_t calls) { return time_calls(phase, calls); });
    observe();
    return found;
  }

  void pilot() {
    const double first_call = time_calls(Phase::compute, 1);
    observe();
    constexpr double overhead_share = 0.005;
    const double min_time = std::max(task_.min_time, subject_.batch_overhead() / overhead_share);
    const Calibration compute = calibrate_phase(Phase::compute, min_time);
    const Calibration total =
        subject_.transfers() ? calibrate_phase(Phase::total, min_time) : compute;
    // Warming up would double the cost of a slow case, so it is left out where it shows no gain.
    constexpr double no_slower = 1.02;
    result_.pace = {compute.calls, total.calls, first_call > no_slower * compute.seconds};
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
    observe();
    if (subject_.transfers()) {
      result_.total_seconds = time_calls(Phase::total, task_.pace.total_calls);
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
  const Announce& announce_;
  std::vector<std::string> known_keys_;
  Visit result_;
};

}  // namespace

Visit visit_case(const VisitTask& task, const Announce& announce) {
  try {
    const std::unique_ptr<Subject> subject =
        task.implementation.command.empty() ? library_subject(task) : command_subject(task);
    return Visitor(task, *subject, announce).visit();
  } catch (const Declined& declined) {
    Visit visit;
    visit.declined = declined.what();
    return visit;
  }
}

}  // namespace twinbench::harness
